// The attributes that both readers keep, in one form whatever the LLVM version.
import { type Attributes, type CallAttributes, NO_ATTRIBUTES } from '../../ir/annotation.ts';
import type { Type } from '../../ir/type.ts';

export type AttributeEntry = [name: string, value: true | number | string | Type];

/** Each with its number in bitcode. */
const FLAG_ATTRIBUTES = {
  alwaysinline: 2,
  inlinehint: 4,
  noalias: 9,
  nobuiltin: 10,
  nocapture: 11,
  noduplicate: 12,
  noinline: 14,
  noreturn: 17,
  nounwind: 18,
  readnone: 20,
  readonly: 21,
  signext: 24,
  zeroext: 34,
  cold: 36,
  optnone: 37,
  nonnull: 39,
  convergent: 43,
  writeonly: 52,
  strictfp: 54,
  willreturn: 61,
  noundef: 68,
};
const NUMBER_ATTRIBUTES = { align: 1, dereferenceable: 41, dereferenceable_or_null: 42 };
const TYPE_ATTRIBUTES = { byval: 3, sret: 29, byref: 69, elementtype: 77 };

export interface KeptAttribute {
  readonly name: string;
  readonly code: number;
  readonly takes: 'nothing' | 'number' | 'type';
}

function kept(codes: Record<string, number>, takes: KeptAttribute['takes']): [string, KeptAttribute][] {
  return Object.entries(codes).map(([name, code]) => [name, { name, code, takes }]);
}

export const KEPT_ATTRIBUTES: ReadonlyMap<string, KeptAttribute> = new Map([
  ...kept(FLAG_ATTRIBUTES, 'nothing'),
  ...kept(NUMBER_ATTRIBUTES, 'number'),
  ...kept(TYPE_ATTRIBUTES, 'type'),
]);

/** `memory(…)` in the words that LLVM had before it. */
export function addMemoryEffects(entries: AttributeEntry[], reads: boolean, writes: boolean): void {
  if (!writes) entries.push([reads ? 'readonly' : 'readnone', true]);
  else if (!reads) entries.push(['writeonly', true]);
}

/** A string attribute may not pass for the keyword of the same name. */
export function addStringAttribute(entries: AttributeEntry[], name: string, value: string): void {
  if (!KEPT_ATTRIBUTES.has(name)) entries.push([name, value]);
}

/** Sorted, so that the order in the input leaves no trace. */
export function makeAttributes(entries: AttributeEntry[]): Attributes {
  if (entries.length === 0) return NO_ATTRIBUTES;
  return new Map(entries.sort(([a], [b]) => Number(a > b) - Number(a < b)));
}

export function makeCallAttributes(
  fn: Attributes,
  result: Attributes,
  parameters: readonly Attributes[],
): CallAttributes | undefined {
  const count = parameters.findLastIndex((attributes) => attributes.size > 0) + 1;
  return count + fn.size + result.size === 0
    ? undefined
    : { function: fn, result, parameters: parameters.slice(0, count) };
}
