// One card for each array of a launch, which shows it as a table, a plot or a picture.
import { product } from '../launch/keys.ts';
import type { ResultArray } from '../messages.ts';
import { button, html } from './dom.ts';
import { resultPicture } from './result-picture.ts';
import { resultPlot } from './result-plot.ts';
import { resultTable } from './result-table.ts';

const FORMS = { Table: resultTable, Plot: resultPlot, Picture: resultPicture };
const LONGEST_TABLE = 256;

type Form = keyof typeof FORMS;

function suitableForm({ shape, type }: ResultArray): Form {
  if (product(shape) <= LONGEST_TABLE || type.startsWith('struct')) return 'Table';
  return shape.length > 1 ? 'Picture' : 'Plot';
}

export class ResultCards {
  /** What the user has chosen, by the array's name and type, for the next launch. */
  private readonly forms = new Map<string, Form>();

  /** Those that the kernel has changed come first. */
  of(arrays: readonly ResultArray[]): HTMLElement[] {
    return arrays.toSorted((a, b) => Number(b.isChanged) - Number(a.isChanged)).map((array) => this.card(array));
  }

  private card(array: ResultArray): HTMLElement {
    const { name, type, isChanged } = array;
    const body = html('div', { class: 'shown' });
    const show = (form: Form): void => {
      for (const each of buttons) each.ariaPressed = String(each.textContent === form);
      body.replaceChildren(...FORMS[form](array));
    };
    const buttons = (Object.keys(FORMS) as Form[]).map((form) =>
      button(form, () => {
        this.forms.set(`${name} ${type}`, form);
        show(form);
      }),
    );
    show(this.forms.get(`${name} ${type}`) ?? suitableForm(array));
    const title = html('h2', {}, name, ' ', html('small', {}, isChanged ? type : `${type}, unchanged`));
    const head = html('div', { class: 'head' }, title, html('div', { class: 'switch' }, ...buttons));
    return html('article', { class: 'card', 'aria-label': name }, head, body);
  }
}
