// The page: holds what the user chose, asks the worker, and shows the answer.
import type { Diagnostic } from '../src/index.ts';
import { byId, html } from './dom.ts';
import { Editor } from './editor.ts';
import { EXAMPLES } from './examples.ts';
import { flowPictures } from './flow-picture.ts';
import { kernelTables } from './kernel-tables.ts';
import type { Content, Request, Response, View } from './messages.ts';

const TARGETS = ['opencl', 'opencl1.2', 'opencl2.2', 'opencl3.0', 'vulkan1.2', 'vulkan1.3', 'vulkan1.4'];
const VIEWS: Readonly<Record<View, string>> = {
  spirv: 'SPIR-V',
  mlir: 'MLIR',
  llvm: 'Lifted IR',
  kernels: 'Kernels',
  flow: 'Control flow',
};

const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
const input = new Editor(byId('input'), 'Input', (text) => change({ input: text }));
const output = new Editor(byId('output'), 'Output');
const download = byId<HTMLButtonElement>('download');

let request: Request = { input: '', file: '', target: TARGETS[0], allExtensions: false, view: 'spirv' };
/** The request that the worker is busy with. Changes made meanwhile go out together afterwards. */
let sent: Request | undefined;
let binary: Uint8Array | undefined;

function change(changes: Partial<Request>): void {
  request = { ...request, ...changes };
  byId('name').textContent = request.file;
  for (const button of byId('views').children) button.ariaPressed = String(button.id === `view-${request.view}`);
  document.body.ariaBusy = 'true';
  if (sent) return;
  sent = request;
  worker.postMessage(request);
}

function load(file: string, content: string | Uint8Array): void {
  input.show(typeof content === 'string' ? content : '');
  change({ file, input: content });
}

async function openFile(file: File | undefined): Promise<void> {
  if (!file) return;
  byId<HTMLSelectElement>('example').value = '';
  load(file.name, /\.(bc|spv)$/i.test(file.name) ? new Uint8Array(await file.arrayBuffer()) : await file.text());
}

function showContent(content: Content): void {
  byId('output').hidden = !('text' in content);
  byId('panel').hidden = 'text' in content;
  if ('text' in content) output.show(content.text);
  else if ('reflection' in content) byId('panel').replaceChildren(...kernelTables(content.reflection));
  else if ('flows' in content) byId('panel').replaceChildren(...flowPictures(content.flows));
  else byId('panel').replaceChildren(html('p', {}, content.notice));
}

function errorItem(diagnostic: Diagnostic): HTMLElement {
  const { line, column, message, function: fn } = diagnostic;
  const place = line ? `${line}:${column}: ` : fn ? `${fn}: ` : '';
  const button = html('button', { type: 'button' }, place + message);
  button.onclick = (): void => input.reveal(diagnostic);
  return html('li', {}, button);
}

function show(response: Response): void {
  const { diagnostics, inputText, content, milliseconds } = response;
  binary = response.binary;
  if (inputText !== undefined) input.show(inputText);
  input.mark(diagnostics);
  byId('errors').replaceChildren(...diagnostics.map(errorItem));
  byId('status').textContent = binary
    ? `${binary.length.toLocaleString('en')} bytes of SPIR-V in ${milliseconds.toFixed(0)} ms`
    : 'Not compiled';
  byId('results').classList.toggle('stale', !binary);
  download.disabled = !binary;
  if (content) showContent(content);
  document.body.ariaBusy = 'false';
}

worker.onmessage = ({ data }: MessageEvent<Response>): void => {
  const isCurrent = sent === request;
  sent = undefined;
  if (isCurrent) show(data);
  else change({});
};

function offer(id: string, names: readonly string[], choose: (name: string) => void): void {
  const select = byId<HTMLSelectElement>(id);
  select.append(...names.map((name) => html('option', {}, name)));
  select.onchange = (): void => choose(select.value);
}

offer('example', Object.keys(EXAMPLES), (name) => load(name, EXAMPLES[name]));
offer('target', TARGETS, (target) => change({ target }));
for (const [view, label] of Object.entries(VIEWS)) {
  const button = byId('views').appendChild(html('button', { type: 'button', id: `view-${view}` }, label));
  button.onclick = (): void => change({ view: view as View });
}

const extensions = byId<HTMLInputElement>('extensions');
const picker = byId<HTMLInputElement>('file');
extensions.onchange = (): void => change({ allExtensions: extensions.checked });
byId('open').onclick = (): void => picker.click();
picker.onchange = (): void => {
  void openFile(picker.files?.[0]);
  // So that choosing the same file again, after it has changed, is a change too.
  picker.value = '';
};
download.onclick = (): void => {
  const href = URL.createObjectURL(new Blob([binary as Uint8Array<ArrayBuffer>]));
  html('a', { href, download: `${request.file.replace(/\.\w+$/, '')}.spv` }).click();
  URL.revokeObjectURL(href);
};

/** Captured, so that the editor does not paste a dropped binary as text. */
function onDrag(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  event.stopPropagation();
  document.body.classList.toggle('dropping', event.type === 'dragover');
  if (event.type === 'drop') void openFile(event.dataTransfer.files[0]);
}
for (const type of ['dragover', 'dragleave', 'drop'] as const) document.addEventListener(type, onDrag, true);

load(...Object.entries(EXAMPLES)[0]);
