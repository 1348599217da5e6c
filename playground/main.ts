// The page: holds the open work, and has every part follow it.
import { EXAMPLES } from './examples.ts';
import type { Compiled, Launchable } from './messages.ts';
import { Compilations } from './page/compilations.ts';
import { DocumentPicker } from './page/document-picker.ts';
import { onFileChosen } from './page/files.ts';
import { clearNotice, notify } from './page/notices.ts';
import { OutputPane } from './page/output-pane.ts';
import { RunPane } from './page/run-pane.ts';
import { dropLink, linkedWork, onShare } from './page/sharing.ts';
import { Shelf } from './page/shelf.ts';
import { SourcePane } from './page/source-pane.ts';
import { BLANK, type Work } from './work.ts';

const NOT_KEPT = 'This text will not outlast a reload: it is too large, or the browser has no room for it.';

let work = BLANK;
let launchable: Launchable | undefined;
let isKept = true;

const shelf = new Shelf();
const compilations = new Compilations(show);
const picker = new DocumentPicker(shelf, openKeepingView, open);
const source = new SourcePane({ onEdit: edit, onLineChosen: (line) => markLine(line, false) }, change);
const output = new OutputPane(change, (line) => markLine(line, true));
const runPane = new RunPane({
  compiler: compilations.worker,
  work: () => work,
  change,
  async launchable() {
    change({ view: 'run' });
    await compilations.settled();
    return launchable;
  },
  showFindings: (findings) => source.showFindings(findings),
  reveal: (problem) => source.editor.reveal(problem),
});

/** The pane in which the line was not chosen scrolls to it. */
function markLine(line: number, isFromOutput: boolean): void {
  source.editor.mark(output.markOrigin(line, !isFromOutput) ? [line] : [], isFromOutput);
}

function show(compiled: Compiled): void {
  const { content, problems } = compiled;
  launchable = content && 'launchable' in content ? content.launchable : undefined;
  source.showProblems(problems);
  output.show(work, compiled);
  source.editor.mark(output.markOrigin(source.editor.line, false) ? [source.editor.line] : []);
  runPane.render(work, launchable);
}

function follow(next: Work, isTyping: boolean): void {
  work = next;
  const wasKept = isKept;
  isKept = shelf.keep(work);
  if (wasKept && !isKept) notify(NOT_KEPT);
  picker.render();
  source.render(work);
  output.render(work);
  runPane.render(work, launchable);
  if (compilations.ask(work, isTyping)) output.showBusy();
}

function change(changes: Partial<Work>): void {
  dropLink();
  if ('kernel' in changes) runPane.clear();
  else if ('text' in changes || 'fields' in changes || 'device' in changes) runPane.markStale();
  follow({ ...work, ...changes }, 'text' in changes);
}

/** The same target and view, for another document. */
function inThisView(document: Work): Work {
  const { target, allExtensions, view } = work;
  return { ...document, target, allExtensions, view };
}

function turnTo(next: Work): void {
  shelf.turnTo(next);
  compilations.forget();
  output.forget();
  runPane.clear();
  launchable = undefined;
  follow(next, false);
}

/** Text that replaces all of a document is another document, and the old one stays on the shelf. */
function edit(text: string, isNew: boolean): void {
  source.forgetFindings();
  dropLink();
  if (isNew) turnTo(inThisView(shelf.find(text)?.[1] ?? { ...BLANK, text, device: work.device }));
  else change({ text });
  // The browser then asks before it leaves the page.
  if (!isKept) window.onbeforeunload = (event): void => event.preventDefault();
}

function display(next: Work): void {
  isKept = true;
  source.open(next);
  turnTo(next);
}

function open(next: Work): void {
  dropLink();
  clearNotice();
  display(next);
}

function openKeepingView(document: Work): void {
  open(inThisView(document));
}

async function openFile(file: File): Promise<void> {
  const photo = await createImageBitmap(file).catch(() => undefined);
  if (photo) {
    runPane.photo = photo;
    return notify(
      `${file.name} is a picture, not code. From the next run, arguments that are filled with 'picture' get it.`,
    );
  }
  const opened = await compilations.worker.call('textOfFile', new Uint8Array(await file.arrayBuffer()));
  if ('text' in opened) openKeepingView({ ...BLANK, file: file.name, text: opened.text, device: work.device });
  else throw new Error(opened.problems[0].message);
}

onFileChosen((file) => {
  output.showBusy();
  compilations.forget();
  openFile(file)
    .catch(({ message }: Error) => notify(`${file.name} was not opened: ${message}.`))
    .finally(() => follow(work, false));
});
onShare(() => work);
window.onhashchange = async (): Promise<void> => {
  const linked = await linkedWork();
  if (linked) display(linked);
};

display((await linkedWork()) ?? shelf.last ?? Object.values(EXAMPLES)[0]);
