// An array's numbers, a page at a time.
import type { ResultArray } from '../messages.ts';
import { html } from './dom.ts';
import { numberText } from './numbers.ts';

const ROWS = 32;
const COLUMNS = 8;
const WIDEST_MATRIX = 64;

export function resultTable({ data, shape, parts }: ResultArray): HTMLElement[] {
  const width = shape[shape.length - 1];
  const isMatrix = parts.length === 1 && shape.length > 1 && width <= WIDEST_MATRIX;
  const perRow = parts.length > 1 ? parts.length : isMatrix ? width : Math.min(COLUMNS, data.length);
  const elementsPerRow = perRow / parts.length;
  const rowCount = Math.ceil(data.length / perRow);
  const heads = Array.from(
    { length: perRow },
    (_, column) => parts[column] || (isMatrix || rowCount === 1 ? `${column}` : `+${column}`),
  );
  const row = (number: number): HTMLElement => {
    const places = heads.map((_, column) => number * perRow + column).filter((place) => place < data.length);
    const label = html('th', {}, `${isMatrix ? number : number * elementsPerRow}`);
    return html('tr', {}, label, ...places.map((place) => html('td', {}, numberText(data, place))));
  };
  const body = html('tbody', {});
  const showFrom = (wanted: number): void => {
    const first = Math.max(0, Math.min(Math.floor(wanted), rowCount - 1));
    body.replaceChildren(...Array.from({ length: Math.min(ROWS, rowCount - first) }, (_, index) => row(first + index)));
  };
  showFrom(0);
  const head = html('thead', {}, html('tr', {}, ...['', ...heads].map((text) => html('th', {}, text))));
  const table = html('div', { class: 'numbers' }, html('table', {}, head, body));
  if (rowCount <= ROWS) return [table];
  const unit = isMatrix ? 1 : elementsPerRow;
  const start = html('input', { type: 'number', min: 0, max: (rowCount - 1) * unit, step: ROWS * unit, value: 0 });
  start.oninput = (): void => showFrom(Number(start.value) / unit);
  return [table, html('label', { class: 'hint' }, isMatrix ? 'From row ' : 'From element ', start)];
}
