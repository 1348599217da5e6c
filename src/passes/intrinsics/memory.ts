// `memcpy`, `memmove` and `memset` of any length, as loads and stores: unrolled when short, else in loops.

import { isAlignedInVariable } from '../../analysis/low-bits.ts';
import { memoryOf, objectOf } from '../../analysis/objects.ts';
import type { Builder } from '../../ir/builder.ts';
import { isZero } from '../../ir/constant.ts';
import { buildFor } from '../../ir/control.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { alignmentAt } from '../../ir/layout.ts';
import { Flag, Opcode, Predicate } from '../../ir/opcode.ts';
import { AddressSpace, addressSpaceOf, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { MemoryAccess, Op } from '../../spirv/enums.generated.ts';
import {
  arrayElement,
  type Chunk,
  declaredType,
  memberChunks,
  UNROLLED_CHUNKS,
  withoutCasts,
  wordChunks,
  wordOf,
} from './chunks.ts';
import { argumentAlign, type IntrinsicCall, type IntrinsicTable, immediate } from './intrinsic.ts';

const WIDEST_UNIT = 16;

/** One argument's memory. */
interface Region {
  readonly pointer: Value;
  readonly align: number;
  /** An array of bytes or halves, at a multiple of the widest unit. */
  readonly isNarrowTile?: boolean;
}

interface Transfer {
  readonly builder: Builder;
  readonly target: Region;
  /** Memory to copy, or the byte to repeat. */
  readonly source: Region | Value;
  /** In bytes, and as wide as a pointer. */
  readonly length: Value;
  readonly isVolatile: boolean;
}

/** Elements of one type side by side, from byte `start`; `count` may be zero. */
interface Run {
  readonly type: Type;
  readonly start: Value;
  readonly count: Value;
}

function regionsOf({ target, source }: Transfer): Region[] {
  return 'pointer' in source ? [target, source] : [target];
}

function commonAlign(transfer: Transfer): number {
  return Math.min(...regionsOf(transfer).map(({ align }) => align));
}

function repeatByte(builder: Builder, byte: Value, type: Type): Value {
  if (isZero(byte) || type.kind === 'target') return builder.constants.zero(type);
  const scalar = scalarOf(type);
  const int = builder.types.int(builder.module.layout.bitsOf(scalar));
  const bits = builder.mul(builder.resize(byte, int), ((1n << BigInt(int.bits)) - 1n) / 255n);
  return builder.splat(builder.cast(scalar.kind === 'pointer' ? Opcode.IntToPtr : Opcode.BitCast, bits, scalar), type);
}

/** Reads all the chunks before it writes any, so the regions may overlap. `advance` moves a pointer to their base. */
function transferChunks(
  transfer: Transfer,
  chunks: readonly Chunk[],
  advance = (region: Region): Region => region,
): void {
  const { builder, isVolatile } = transfer;
  const mark = (access: Instruction): Instruction => Object.assign(access, { flags: isVolatile ? Flag.Volatile : 0 });
  const source = 'pointer' in transfer.source ? advance(transfer.source) : transfer.source;
  const values = chunks.map(({ offset, type }) =>
    'pointer' in source
      ? mark(builder.load(type, builder.offsetPointer(source.pointer, offset), alignmentAt(source.align, offset)))
      : repeatByte(builder, source, type),
  );
  const { pointer, align } = advance(transfer.target);
  chunks.forEach(({ offset }, index) => {
    mark(builder.store(values[index], builder.offsetPointer(pointer, offset), alignmentAt(align, offset)));
  });
}

/** A power of two that divides the length. */
function knownFactor(length: Value): number {
  if (length.kind === 'int') return Number(length.value & -length.value) || 1;
  if (length.kind !== 'instruction') return 1;
  const [left, right] = length.operands;
  if (length.op === Opcode.ZExt || length.op === Opcode.SExt) return knownFactor(left);
  if (right?.kind !== 'int') return 1;
  if (length.op === Opcode.Shl) return 2 ** Math.min(immediate(right), 4);
  return length.op === Opcode.Mul || length.op === Opcode.And ? knownFactor(right) : 1;
}

/** A variable's own element if there is one; no vectors in an array of words, whose single words would then be slow to read. */
function unitOf(transfer: Transfer): Type {
  const { module } = transfer.builder;
  const regions = regionsOf(transfer);
  const align = commonAlign(transfer);
  const element = regions.map(({ pointer }) => arrayElement(module, declaredType(pointer))).find((type) => type);
  const size = element ? module.layout.sizeOf(element) : 0;
  if (element && size >= Math.min(align, 4) && knownFactor(transfer.length) % size === 0) return element;
  const takesVectors = ({ pointer, isNarrowTile }: Region): boolean =>
    isNarrowTile || memoryOf(objectOf(pointer), transfer.builder.fn.isKernel) === AddressSpace.Global;
  return wordOf(module, Math.min(align, regions.every(takesVectors) ? WIDEST_UNIT : 4));
}

function unrolledChunks(transfer: Transfer): Chunk[] | undefined {
  if (transfer.length.kind !== 'int') return undefined;
  const { module } = transfer.builder;
  const length = Number(transfer.length.value);
  const types = regionsOf(transfer).map(({ pointer }) => declaredType(pointer));
  const whole = types.find((type) => type && module.layout.sizeOf(type) === length);
  const byMember = whole && memberChunks(module, whole);
  if (byMember) return byMember;
  const size = module.layout.sizeOf(unitOf(transfer));
  return length <= UNROLLED_CHUNKS * size ? wordChunks(module, 0, length, size) : undefined;
}

/** Whole units, then what is left in the widest words that are known to fit; or with `inOneRun`, only such words. */
function runsOf(transfer: Transfer, inOneRun: boolean): Run[] {
  const { builder, length } = transfer;
  const { layout } = builder.module;
  const unit = unitOf(transfer);
  const size = layout.sizeOf(unit);
  const run = (type: Type, start: Value, bytes: Value): Run => ({
    type,
    start,
    count: builder.lshr(bytes, Math.log2(layout.sizeOf(type))),
  });
  const zero = builder.constants.zero(length.type);
  const factor = knownFactor(length);
  if (factor >= size) return [run(unit, zero, length)];
  const word = wordOf(builder.module, factor);
  if (inOneRun) return [run(word, zero, length)];
  return [run(unit, zero, length), run(word, builder.and(length, -size), builder.and(length, size - 1))];
}

function transferRun(transfer: Transfer, { type, start, count }: Run, backwards: Value): void {
  const { builder } = transfer;
  const size = builder.module.layout.sizeOf(type);
  const [zero, one] = [0, 1].map((value) => builder.constants.of(count.type, value));
  buildFor(builder, zero, count, one, (step) => {
    const index = isZero(backwards) ? step : builder.select(backwards, builder.sub(builder.sub(count, 1), step), step);
    transferChunks(transfer, [{ offset: 0, type }], ({ pointer, align }) => ({
      pointer: builder.gep(type, isZero(start) ? pointer : builder.offsetPointer(pointer, start), [index]),
      align: Math.min(align, size),
    }));
  });
}

/** Whether the target starts above the source; false where the two cannot overlap. */
function mustGoBackwards(builder: Builder, target: Value, source: Value): Value {
  const roots = [target, source].map(withoutCasts);
  const spaces = roots.map(({ type }) => addressSpaceOf(type));
  const inOtherSpaces = spaces[0] !== spaces[1] && !spaces.includes(AddressSpace.Generic);
  const areOtherVariables = roots[0] !== roots[1] && roots.every((root) => declaredType(root));
  if (inOtherSpaces || areOtherVariables || spaces[1] === AddressSpace.Constant) return builder.constants.bool(false);
  const type = spaces[0] === spaces[1] ? roots[0].type : builder.types.pointer(AddressSpace.Generic);
  const [to, from] = roots.map((root) => builder.cast(Opcode.AddrSpaceCast, root, type));
  return builder.compare(Predicate.Ugt, to, from);
}

function expand(transfer: Transfer, mayOverlap: boolean): void {
  const { builder, target, source } = transfer;
  const chunks = unrolledChunks(transfer);
  if (chunks) {
    transferChunks(transfer, chunks);
    return;
  }
  const backwards =
    mayOverlap && 'pointer' in source
      ? mustGoBackwards(builder, target.pointer, source.pointer)
      : builder.constants.bool(false);
  for (const run of runsOf(transfer, !isZero(backwards))) transferRun(transfer, run, backwards);
}

function lowerTransfer(call: IntrinsicCall, kind: 'copy' | 'move' | 'set'): null {
  const { builder, environment, args } = call;
  const region = (index: number): Region => {
    const [pointer, stated] = [args[index], argumentAlign(call, index) || 1];
    // For `*(int4 *)&tile[i]`, clang states only the alignment of the array's elements.
    const isNarrowTile = stated < 4 && isAlignedInVariable(pointer, WIDEST_UNIT, builder.module.layout);
    return { pointer, align: isNarrowTile ? WIDEST_UNIT : stated, isNarrowTile };
  };
  const length = builder.resize(args[2], builder.types.int(builder.module.layout.pointerBits()));
  if (isZero(length)) return null;
  const isVolatile = args[3].type === builder.types.i1 && !isZero(args[3]);
  const transfer = { builder, target: region(0), source: kind === 'set' ? args[1] : region(1), length, isVolatile };
  if (kind === 'copy' && environment.runsKernels) {
    const access = MemoryAccess.Aligned | (isVolatile ? MemoryAccess.Volatile : 0);
    builder.spirv(Op.CopyMemorySized, builder.types.void, [args[0], args[1], length, access, commonAlign(transfer)]);
  } else expand(transfer, kind === 'move');
  return null;
}

function setPattern(call: IntrinsicCall): null {
  const { builder, args } = call;
  const [pointer, pattern, count] = args;
  const align = alignmentAt(argumentAlign(call, 0) || 1, builder.module.layout.sizeOf(pattern.type));
  const [zero, one] = [0, 1].map((value) => builder.constants.of(count.type, value));
  buildFor(builder, zero, count, one, (index) => {
    builder.store(pattern, builder.gep(pattern.type, pointer, [index]), align);
  });
  return null;
}

export const MEMORY_INTRINSICS: IntrinsicTable = {
  memcpy: ['-:PPI?*', (call) => lowerTransfer(call, 'copy')],
  'memcpy.inline': ['-:PPI?', (call) => lowerTransfer(call, 'copy')],
  memmove: ['-:PPI?*', (call) => lowerTransfer(call, 'move')],
  memset: ['-:PII?*', (call) => lowerTransfer(call, 'set')],
  'memset.inline': ['-:PII?', (call) => lowerTransfer(call, 'set')],
  'memset.pattern': ['-:P?I?', setPattern],
};
