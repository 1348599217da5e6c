// The form with a launch's sizes and arguments.
import { PATTERNS } from '../launch/keys.ts';
import { type Field, launchRows, type Row } from '../launch/rows.ts';
import type { Launchable } from '../messages.ts';
import type { Work } from '../work.ts';
import { byId, html, options } from './dom.ts';

/** Each kernel has fields of its own, which outlast a change of its parameters' types. */
function storedKey({ entry }: Launchable, key: string): string {
  return `${entry.sourceName ?? entry.name} ${key}`;
}

function rowsOf(launchable: Launchable, { fields }: Work): Row[] {
  return launchRows(launchable, (key) => fields[storedKey(launchable, key)]);
}

export function valuesOf(launchable: Launchable, work: Work): Record<string, string> {
  return Object.fromEntries(
    rowsOf(launchable, work).flatMap(({ fields }) => fields.map(({ key, value }) => [key, value])),
  );
}

/** A browser offers only what matches the text, so a pattern's name steps back to a placeholder while it is edited. */
function offerPatterns(input: HTMLInputElement): void {
  input.setAttribute('list', 'patterns');
  input.onfocus = (): void => {
    if (/^[a-z ]+$/.test(input.value)) [input.placeholder, input.value] = [input.value, ''];
  };
  input.onblur = (): void => {
    input.value ||= input.placeholder;
  };
}

export class LaunchForm {
  private readonly onInput: (key: string, text: string) => void;
  private readonly inputs = new Map<string, HTMLInputElement>();
  /** The rows on show, without their values. */
  private outline = '';

  constructor(onInput: (key: string, text: string) => void) {
    this.onInput = onInput;
    byId('patterns').append(...options(PATTERNS.map((name) => [name, name])));
  }

  /** The inputs stay as long as the rows do, so that the one being typed in keeps the focus. */
  render(launchable: Launchable, work: Work): void {
    const rows = rowsOf(launchable, work);
    const outline = JSON.stringify([launchable.entry.name, rows], ['name', 'hint', 'fields', 'key']);
    if (outline !== this.outline) {
      this.inputs.clear();
      byId('fields').replaceChildren(...rows.map((row) => this.row(launchable, row)));
    }
    this.outline = outline;
    for (const { key, value, guess } of rows.flatMap(({ fields }) => fields)) {
      const input = this.inputs.get(key) as HTMLInputElement;
      input.placeholder = guess;
      if (input !== document.activeElement) input.value = value;
    }
  }

  private row(launchable: Launchable, { name, hint, fields }: Row): HTMLElement {
    const input = ({ key, isContents }: Field): HTMLElement => {
      const label = isContents ? `${name} contents` : name;
      const element = html('input', { name: key, 'aria-label': label, spellcheck: 'false', autocapitalize: 'off' });
      if (isContents) offerPatterns(element);
      element.oninput = (): void => this.onInput(storedKey(launchable, key), element.value);
      this.inputs.set(key, element);
      return element;
    };
    const label = html('span', { class: 'name' }, name, ' ', html('small', {}, hint));
    return html('div', { class: fields.length > 1 ? 'field wide' : 'field' }, label, ...fields.map(input));
  }
}
