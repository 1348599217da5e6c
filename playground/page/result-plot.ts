// An array's numbers against their index, with one line for each of an element's first parts.
import type { ResultArray } from '../messages.ts';
import { html, svg } from './dom.ts';
import { numberText, rangeOf, roughly } from './numbers.ts';

const WIDTH = 600;
const HEIGHT = 120;
const MOST_LINES = 4;
const FIRST_SHOWN = 8;

export function resultPlot({ data, parts }: ResultArray): HTMLElement[] {
  const length = data.length / parts.length;
  const columns = Math.min(length, WIDTH);
  const { low, high } = rangeOf(data);
  const yOf = (value: number): number => HEIGHT * (high > low ? (high - value) / (high - low) : 0.5);
  // Where a column stands for many elements, the line passes their least and their greatest.
  const pointsAt = (column: number, part: number): string => {
    const [start, end] = [column, column + 1].map((edge) => Math.floor((edge * length) / columns) * parts.length);
    const range = rangeOf(data, start + part, end, parts.length);
    const x = (WIDTH * column) / Math.max(columns - 1, 1);
    return range.low > range.high ? '' : `${x},${yOf(range.low)} ${x},${yOf(range.high)}`;
  };
  const lines = parts.slice(0, MOST_LINES).map((_, part) => {
    const points = Array.from({ length: columns }, (_, column) => pointsAt(column, part)).join(' ');
    return svg('polyline', { class: `line${part}`, points });
  });
  const plot = svg('svg', { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: 'none', role: 'img' }, ...lines);
  const scale = (low > high ? [] : [high, low]).map((value) => html('span', {}, roughly(value)));
  const first = Array.from({ length: Math.min(FIRST_SHOWN, data.length) }, (_, index) => numberText(data, index));
  const last = data.length > FIRST_SHOWN ? ` … ${numberText(data, data.length - 1)}` : '';
  return [
    html('div', { class: 'plot' }, html('div', { class: 'scale' }, ...scale), plot),
    html('p', { class: 'readout' }, first.join(', ') + last),
  ];
}
