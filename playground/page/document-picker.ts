// The list of examples and of the user's own documents.
import { EXAMPLES } from '../examples.ts';
import { fileNameOf, type Work } from '../work.ts';
import { byId, html, options } from './dom.ts';
import type { Shelf } from './shelf.ts';

export class DocumentPicker {
  private readonly shelf: Shelf;
  private readonly select = byId<HTMLSelectElement>('document');
  private readonly own = html('optgroup', { label: 'Your work' });
  private readonly names = new WeakMap<Work, string>();

  constructor(shelf: Shelf, openExample: (example: Work) => void, openDraft: (draft: Work) => void) {
    this.shelf = shelf;
    const examples = options(Object.keys(EXAMPLES).map((title) => [title, title]));
    this.select.append(html('optgroup', { label: 'Examples' }, ...examples), this.own);
    this.select.onchange = (): void => {
      const draft = shelf.drafts.get(this.select.value);
      if (draft) openDraft(draft);
      else openExample(EXAMPLES[this.select.value]);
    };
    byId('discard').onclick = (): void => {
      if (!confirm(`Discard ${this.select.selectedOptions[0].text} for good?`)) return;
      shelf.discard();
      openExample(Object.values(EXAMPLES)[0]);
    };
  }

  render(): void {
    const { drafts, id } = this.shelf;
    const names = [...drafts.values()].map((draft) => this.nameOf(draft));
    const labels = [...drafts.keys()].map((key, index) => {
      const earlier = names.slice(0, index).filter((name) => name === names[index]).length;
      return [key, earlier > 0 ? `${names[index]} (${earlier + 1})` : names[index]] as const;
    });
    this.own.replaceChildren(...options(labels.reverse()));
    this.own.hidden = drafts.size === 0;
    this.select.value = id;
    byId('discard').hidden = !drafts.has(id);
  }

  /** Naming a draft reads its text. */
  private nameOf(draft: Work): string {
    const name = this.names.get(draft) ?? fileNameOf(draft);
    this.names.set(draft, name);
    return name;
  }
}
