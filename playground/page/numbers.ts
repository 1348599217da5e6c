// The numbers of a result, for people to read.
import type { TypedArray } from '../../src/runtime/types.ts';

/** A float gets the fewest digits that read back as the same. */
export function numberText(data: TypedArray, index: number): string {
  const value = data[index];
  if (!(data instanceof Float32Array) || Number.isSafeInteger(value)) return String(value);
  const candidates = [6, 7, 8, 9].map((digits) => Number(Number(value).toPrecision(digits)));
  return String(candidates.find((each) => Math.fround(each) === value) ?? value);
}

export function roughly(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(4)));
}

/** Of those that are finite, at every `step`th place from `start` up to `end`. Without any, `low` is over `high`. */
export function rangeOf(data: TypedArray, start = 0, end = data.length, step = 1): { low: number; high: number } {
  let [low, high] = [Infinity, -Infinity];
  for (let index = start; index < end; index += step) {
    const value = Number(data[index]);
    if (!Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return { low, high };
}
