// Cuts an alloca into slots, each to become one SSA variable, so that every access covers one slot or several of equal size.
import type { DataLayout } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import { addressSpaceOf, laneCount, scalarOf, type Type } from '../../ir/type.ts';
import type { Access } from './alloca-uses.ts';
import { hasWholeBytes } from './reinterpret.ts';

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

function distinctAccesses(accesses: readonly Access[]): Access[] {
  return [...new Map(accesses.map((access) => [`${access.offset} ${access.type.id}`, access])).values()];
}

/** The size of the equal parts into which the cuts inside an access divide it. No part spans two lanes. */
function partSize(layout: DataLayout, { offset, type }: Access, cuts: ReadonlySet<number>): number {
  const size = layout.storeSizeOf(type);
  let part = size;
  for (let inner = 1; inner < size; inner++) if (cuts.has(offset + inner)) part = greatestCommonDivisor(part, inner);
  return part < size && hasWholeBytes(type) ? greatestCommonDivisor(part, size / laneCount(type)) : part;
}

/** Cuts spread from an access to those that overlap it; one that has not settled after this is left in memory. */
const MAX_ROUNDS = 8;

function settledCuts(layout: DataLayout, accesses: readonly Access[]): Set<number> | undefined {
  const cuts = new Set(accesses.flatMap(({ offset, type }) => [offset, offset + layout.storeSizeOf(type)]));
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const known = cuts.size;
    for (const access of accesses) {
      const part = partSize(layout, access, cuts);
      for (let inner = part; inner < layout.storeSizeOf(access.type); inner += part) cuts.add(access.offset + inner);
    }
    if (cuts.size === known) return cuts;
  }
  return undefined;
}

/** The type of each slot, by offset. Undefined if a type whose bits are hidden, such as `i1` or an image, shares its bytes with another. */
export function slotsFor({ layout, types }: Module, all: readonly Access[]): Map<number, Type> | undefined {
  const [first] = all;
  if (first && all.every(({ offset, type }) => offset === first.offset && type === first.type)) {
    return new Map([[first.offset, first.type]]);
  }
  const accesses = distinctAccesses(all);
  const cuts = settledCuts(layout, accesses);
  if (!cuts) return undefined;
  const slots = new Map<number, Type>();
  for (const access of accesses) {
    const whole = layout.storeSizeOf(access.type);
    const size = partSize(layout, access, cuts);
    if (size < whole && !hasWholeBytes(access.type)) return undefined;
    const lane = scalarOf(access.type);
    const type = size === whole ? access.type : size === layout.storeSizeOf(lane) ? lane : types.int(8 * size);
    for (let offset = access.offset; offset < access.offset + whole; offset += size) {
      const known = slots.get(offset) ?? type;
      if (known !== type && !(hasWholeBytes(known) && hasWholeBytes(type))) return undefined;
      // Pointers are what later passes have to follow.
      slots.set(offset, addressSpaceOf(type) >= 0 ? type : known);
    }
  }
  return slots;
}
