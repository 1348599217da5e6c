// Picks the element type of a group's array: the type that its accesses agree on, else one that they all divide into.

import { accessedType, alignmentOfAccess, isAtomic, isMatrixAccess } from '../../analysis/accesses.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { alignmentAt } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { addressSpaceOf, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import { type ShaderModule, ShaderSpace } from '../shader-module.ts';
import { AddressFormat } from './address-format.ts';
import { hasBufferAccess, hasScalars } from './address-model.ts';
import type { MemoryGroup } from './groups.ts';
import { Space } from './spaces.ts';

/** What is known of an access's alignment, as an offset in its group. */
export function alignmentOf(access: Instruction, { granule }: Pick<MemoryGroup, 'granule'>): number {
  return Math.max(granule, alignmentOfAccess(access));
}

function fittingType(group: MemoryGroup, module: Module): Type {
  const { types, layout } = module;
  const { accesses, space, roots } = group;
  // Narrower types would need capabilities of their own there.
  const isWordsOnly = addressSpaceOf(roots[0].type) >= ShaderSpace.Uniform;
  if (isWordsOnly || accesses.length === 0) return types.i32;
  const address = new AddressFormat(module).type;
  const accessed = accesses.map(accessedType).map((type) => (type.kind === 'pointer' ? address : type));
  const aligns = accesses.map((access) => alignmentOf(access, group));
  const [first] = accessed;
  if (accessed.every((type, index) => type === first && aligns[index] >= layout.sizeOf(type))) return first;

  const widths = new Set(
    accessed.map((type, index) =>
      alignmentAt(Math.min(aligns[index], Math.max(scalarBits(type) / 8, 4)), layout.storeSizeOf(type)),
    ),
  );
  let bytes = Math.min(...widths);
  // Registers are words: bytes in them would cost one each.
  if (space === Space.Private) bytes = Math.max(bytes, Math.min(Math.max(...widths), 4));
  else {
    const atomics = accessed.filter((_, index) => isAtomic(accesses[index]));
    const widestAtomic = atomics.reduce((widest, type) => Math.max(widest, scalarBits(type) / 8), 0);
    if (widestAtomic > bytes) return types.int(widestAtomic * 8);
    if (widestAtomic === bytes && atomics.every((type) => type === atomics[0])) return atomics[0];
  }
  const scalar = scalarOf(first);
  const agree = scalarBits(scalar) === bytes * 8 && accessed.every((type) => scalarOf(type) === scalar);
  return agree ? scalar : types.int(bytes * 8);
}

/** Where words and vectors of words are mixed, the widest such vector. A word is then one of its lanes. */
function widestVector(group: MemoryGroup, word: Type, { types, layout }: Module): Type {
  if (word.kind === 'vector' || scalarBits(word) !== 32 || group.accesses.some(({ op }) => op === Opcode.Spirv))
    return word;
  const widthOf = (access: Instruction): number =>
    alignmentAt(Math.min(alignmentOf(access, group), 16), layout.storeSizeOf(accessedType(access)));
  const bytes = group.accesses.reduce((widest, access) => Math.max(widest, widthOf(access)), 4);
  return bytes > 4 ? types.vector(word, bytes / 4) : word;
}

/** What the target cannot keep in that memory is kept in words, as many in an element as the accesses allow. */
export function chooseElementType(whole: MemoryGroup, { module, environment }: ShaderModule): Type {
  const { types, layout } = module;
  // A cooperative matrix may lie in elements of any type, so the other accesses decide.
  const others = whole.accesses.filter((access) => !isMatrixAccess(access));
  const group = others.length > 0 ? { ...whole, accesses: others } : whole;
  const fitting = fittingType(group, module);
  const type =
    group.space === Space.Local && environment.storesLanesApart ? widestVector(group, fitting, module) : fitting;
  // Without fences such memory is accessed atomically, and so in words.
  const isAtomicHalf =
    group.space === Space.Local && group.isHandedOver && !environment.hasFences && scalarBits(type) < 32;
  const canAccess = group.space === Space.Resource ? hasBufferAccess(environment, type) : !isAtomicHalf;
  if (hasScalars(environment, type) && canAccess) return type;
  const words = alignmentAt(16, layout.storeSizeOf(type)) / 4;
  return words > 1 ? types.vector(types.i32, words) : types.i32;
}
