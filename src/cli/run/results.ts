// Shows the arguments as they are after a launch.
import { loadScalar } from '../../runtime/scalars.ts';
import type { GivenArgument } from './argument-text.ts';
import type { ShapedArray } from './npy.ts';

const SHOWN_ELEMENTS = 256;

function elementsOf({ scalar, data }: ShapedArray, limit: number): (number | bigint)[] {
  return Array.from({ length: Math.min(data.length, limit) }, (_, index) => loadScalar(data, index, scalar));
}

/** JSON has no words for what is not finite, so those go as strings. A 64-bit integer keeps all its digits. */
function jsonNumber(value: number | bigint): string {
  if (typeof value === 'number' && !Number.isFinite(value)) return `"${value}"`;
  return Object.is(value, -0) ? '-0.0' : String(value);
}

function arrayAsJson(array: ShapedArray, isValue: boolean): string {
  const numbers = elementsOf(array, Infinity).map(jsonNumber).join(',');
  return isValue && array.shape.length === 0 ? numbers : `[${numbers}]`;
}

export function resultsAsJson(
  args: readonly GivenArgument[],
  variables: ReadonlyMap<string, ShapedArray> = new Map(),
): string {
  const items = args.map((argument) =>
    argument.kind === 'other' ? 'null' : arrayAsJson(argument.array, argument.kind === 'value'),
  );
  const named = Array.from(variables, ([name, array]) => `${JSON.stringify(name)}:${arrayAsJson(array, true)}`);
  return `{"args":[${items.join(',')}]${named.length > 0 ? `,"variables":{${named.join(',')}}` : ''}}\n`;
}

/** The fewest digits that read back as the same float. */
function shortestFloat(value: number): string {
  let digits = 1;
  while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return String(Number(value.toPrecision(digits)));
}

export function arrayAsText(name: string, array: ShapedArray): string {
  const { scalar, shape, data } = array;
  const shown = elementsOf(array, SHOWN_ELEMENTS).map((value) =>
    scalar.name === 'f32' && value !== 0 ? shortestFloat(Number(value)) : Object.is(value, -0) ? '-0' : String(value),
  );
  if (data.length > shown.length) shown.push(`… (${data.length - shown.length} more; use --json or --save)`);
  return `${name}: ${scalar.name}[${shape}] = ${shown.join(', ')}\n`;
}
