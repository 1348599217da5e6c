// The right of the page: the views, the target, and the module to download.
import type { Choice, Compiled, Content, Listing } from '../messages.ts';
import { stemOf, TARGETS, VIEWS, type View, type Work } from '../work.ts';
import { button, byId, html, options } from './dom.ts';
import { Editor } from './editor.ts';
import { download } from './files.ts';
import { flowPictures } from './flow-picture.ts';
import { kernelTables } from './kernel-tables.ts';

const PARTS = ['output', 'panel', 'launch'] as const;
const MEND_FIRST = 'There is nothing to show until the input compiles.';
const OUT_OF_DATE = 'This is from the last text that compiled.';

export class OutputPane {
  private readonly editor: Editor;
  private readonly target = byId<HTMLSelectElement>('target');
  private readonly extensions = byId<HTMLInputElement>('extensions');
  private readonly choice = byId<HTMLSelectElement>('choice');
  private readonly download = byId<HTMLButtonElement>('download');
  private readonly change: (changes: Partial<Work>) => void;
  /** The view whose content is on show, if that is of the open document. */
  private shown: View | undefined;
  private listing: Listing | undefined;

  constructor(change: (changes: Partial<Work>) => void, onOriginChosen: (line: number) => void) {
    this.change = change;
    this.editor = new Editor(byId('output'), 'Output', {
      onLineChosen: (line) => onOriginChosen(this.listing?.origins?.[line - 1] ?? 0),
    });
    for (const [view, label] of Object.entries(VIEWS)) {
      byId('views').append(button(label, () => change({ view: view as View }), { id: `view-${view}` }));
    }
    this.target.append(...options(TARGETS.map((name) => [name, name])));
    this.target.onchange = (): void => change({ target: this.target.value });
    this.extensions.onchange = (): void => change({ allExtensions: this.extensions.checked });
  }

  /** What is on show belongs to another document from now on. */
  forget(): void {
    this.shown = undefined;
  }

  render({ view, target, allExtensions }: Work): void {
    for (const tab of byId('views').children) tab.ariaPressed = String(tab.id === `view-${view}`);
    this.target.value = target;
    this.extensions.checked = allExtensions;
  }

  showBusy(): void {
    document.body.ariaBusy = 'true';
    byId('status').textContent = 'Compiling…';
    this.download.disabled = true;
  }

  show(work: Work, { module, content }: Compiled): void {
    const isStale = !content && this.shown === work.view;
    if (isStale) this.showDetail(OUT_OF_DATE);
    else this.showContent(work.view, content ?? { whyNot: MEND_FIRST });
    if (!isStale) this.shown = content && !('whyNot' in content) ? work.view : undefined;
    byId('out').classList.toggle('stale', isStale);
    const extension = module?.isWgsl ? '.wgsl' : '.spv';
    byId('status').textContent = module
      ? `${module.binary.length.toLocaleString('en')} bytes in ${module.milliseconds.toFixed(0)} ms`
      : 'Not compiled';
    this.download.textContent = `Download ${extension}`;
    this.download.disabled = !module;
    this.download.onclick = (): void => module && download(stemOf(work) + extension, module.binary);
    document.body.ariaBusy = 'false';
  }

  /** Marks what comes from that line of the input, and says whether anything does. */
  markOrigin(line: number, showsFirst: boolean): boolean {
    const lines =
      this.listing?.origins?.flatMap((origin, index) => (origin > 0 && origin === line ? index + 1 : [])) ?? [];
    this.editor.mark(lines, showsFirst);
    return lines.length > 0;
  }

  private showDetail(caption = '', choice?: Choice): void {
    byId('detail').hidden = !caption && !choice;
    byId('caption').textContent = caption;
    this.choice.hidden = !choice;
    if (!choice) return;
    this.choice.ariaLabel = choice.of;
    this.choice.replaceChildren(...options(choice.names.map((name) => [name, name])));
    this.choice.value = choice.chosen;
    this.choice.onchange = (): void => this.change({ [choice.of]: this.choice.value });
  }

  private showContent(view: View, content: Content): void {
    const part = 'listing' in content ? 'output' : 'launchable' in content ? 'launch' : 'panel';
    // The editor must have its size before it gets text, or it takes all of that for visible.
    for (const id of PARTS) byId(id).hidden = id !== part;
    byId('where').hidden = part !== 'launch';
    this.showDetail(content.caption, content.choice);
    this.listing = 'listing' in content ? content.listing : undefined;
    if (this.listing && this.shown === view) this.editor.update(this.listing.text);
    else this.editor.open(this.listing?.text ?? '', view === 'wgsl' ? 'code' : 'assembly');
    const panel = byId('panel');
    if ('reflection' in content) panel.replaceChildren(...kernelTables(content.reflection));
    else if ('flow' in content) panel.replaceChildren(...flowPictures(content.flow));
    else if ('whyNot' in content) panel.replaceChildren(html('p', { class: 'empty' }, content.whyNot));
    if (this.shown !== view) panel.scrollTo(0, 0);
  }
}
