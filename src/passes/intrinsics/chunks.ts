// How a run of bytes is cut into the scalars and vectors that a memory intrinsic loads and stores.
import { alignmentAt } from '../../ir/layout.ts';
import type { Module } from '../../ir/module.ts';
import { Opcode } from '../../ir/opcode.ts';
import { isAggregate, memberCount, memberType, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { hasStandardWidth } from './intrinsic.ts';

export interface Chunk {
  readonly offset: number;
  readonly type: Type;
}

/** More chunks than this make a loop. */
export const UNROLLED_CHUNKS = 32;

export function withoutCasts(pointer: Value): Value {
  let current = pointer;
  while (
    (current.kind === 'instruction' || current.kind === 'expression') &&
    (current.op === Opcode.BitCast || current.op === Opcode.AddrSpaceCast)
  ) {
    current = current.operands[0];
  }
  return current;
}

/** The type of the variable that starts at the pointer, where that is plain to see. */
export function declaredType(pointer: Value): Type | undefined {
  const root = withoutCasts(pointer);
  if (root.kind === 'variable') return root.valueType;
  return root.kind === 'instruction' && root.op === Opcode.Alloca ? root.elementType : undefined;
}

/** Whether a load and a store of the type carry every bit over on every target. */
function keepsBits(type: Type): boolean {
  const scalar = scalarOf(type);
  if (scalar.kind === 'float') return scalar.bits === 32 || scalar.bits === 64;
  return scalar.kind === 'int' ? hasStandardWidth(scalar) : scalar.kind === 'pointer' || scalar.kind === 'target';
}

/** The widest type of at most `bytes` bytes. */
export function wordOf({ types }: Module, bytes: number): Type {
  return bytes >= 8 ? types.vector(types.i32, bytes >= 16 ? 4 : 2) : types.int(8 * 2 ** Math.floor(Math.log2(bytes)));
}

/** Covers the bytes from `start` to `end` with words that are no wider than their alignment. */
export function wordChunks(module: Module, start: number, end: number, align: number): Chunk[] {
  const chunks: Chunk[] = [];
  for (let offset = start; offset < end; ) {
    const type = wordOf(module, Math.min(alignmentAt(align, offset), end - offset));
    chunks.push({ offset, type });
    offset += module.layout.storeSizeOf(type);
  }
  return chunks;
}

/** Follows a variable's members, so that its accesses agree and it can live in registers. Undefined if too many. */
export function memberChunks(module: Module, type: Type): Chunk[] | undefined {
  const { layout } = module;
  if (layout.sizeOf(type) > UNROLLED_CHUNKS * 16) return undefined;
  const chunks: Chunk[] = [];
  let covered = 0;
  const coverGap = (end: number): number => chunks.push(...wordChunks(module, covered, end, 4));
  const visit = (member: Type, offset: number): void => {
    if (isAggregate(member) && layout.sizeOf(member) > 0) {
      for (let index = 0; index < memberCount(member); index++) {
        visit(memberType(member, index), offset + layout.offsetOf(member, index));
      }
    } else if (keepsBits(member)) {
      coverGap(offset);
      chunks.push({ offset, type: member });
      covered = offset + layout.storeSizeOf(member);
    }
  };
  visit(type, 0);
  coverGap(layout.sizeOf(type));
  return chunks.length <= UNROLLED_CHUNKS ? chunks : undefined;
}

/** The element of an array of arrays of scalars or vectors, if whole elements can be copied. */
export function arrayElement({ layout }: Module, type: Type | undefined): Type | undefined {
  let element = type;
  while (element?.kind === 'array') element = element.element;
  return element && keepsBits(element) && layout.sizeOf(element) === layout.storeSizeOf(element) ? element : undefined;
}
