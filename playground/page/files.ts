// Files that come in by the picker or by a drop, and the one that goes out.
import { byId, html } from './dom.ts';

export function onFileChosen(open: (file: File) => void): void {
  const picker = byId<HTMLInputElement>('file');
  byId('open').onclick = (): void => picker.click();
  picker.onchange = (): void => {
    if (picker.files?.[0]) open(picker.files[0]);
    // So that choosing the same file again, after it has changed, is a change too.
    picker.value = '';
  };
  const onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    event.stopPropagation();
    document.body.classList.toggle('dropping', event.type === 'dragover');
    if (event.type === 'drop' && event.dataTransfer.files[0]) open(event.dataTransfer.files[0]);
  };
  // Captured, so that the editor does not paste a dropped binary as text.
  for (const type of ['dragover', 'dragleave', 'drop'] as const) document.addEventListener(type, onDrag, true);
}

export function download(name: string, bytes: Uint8Array): void {
  const href = URL.createObjectURL(new Blob([bytes as Uint8Array<ArrayBuffer>], { type: 'application/octet-stream' }));
  html('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}
