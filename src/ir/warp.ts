import type { Builder, Operand } from './builder.ts';
import { Opcode, Predicate } from './opcode.ts';
import { isBool, scalarBits, type Type } from './type.ts';
import type { Value } from './value.ts';

export const WARP_SIZE = 32;

export enum WarpOperation {
  /** No operands, so it waits for nobody. Gives the lanes that run in step with this one, itself among them. */
  ActiveMask,
  /** operands: mask. Gives nothing, and orders the memory accesses of the lanes that take part. */
  Sync,
  /** operands: mask, value, lane. Gives that lane's value; any value, but no poison, if it takes no part. */
  Shuffle,
  /** operands: mask, an `i1`. Gives the lanes that take part and have it set. */
  Ballot,
  /** operands: mask, an `i1`. These two give an `i1`. */
  Any,
  All,
  /** operands: mask, value. Gives the lanes that take part and have the same value. */
  Match,
  /** operands: mask, value. These give the values of the lanes that take part, combined. */
  Add,
  SMin,
  SMax,
  UMin,
  UMax,
  And,
  Or,
  Xor,
}

export function isWholeWarp(mask: Value, size: number): boolean {
  return mask.kind === 'int' && BigInt.asUintN(size, ~mask.value) === 0n;
}

/** `operands` starts with the mask; a number is an `i32`. */
export function buildWarp(builder: Builder, operation: WarpOperation, ...operands: Operand[]): Value {
  const { i1, i32 } = builder.types;
  const values = operands.map((value) => builder.operand(value, i32));
  const results: Partial<Record<WarpOperation, Type>> = {
    [WarpOperation.Sync]: builder.types.void,
    [WarpOperation.Any]: i1,
    [WarpOperation.All]: i1,
    [WarpOperation.Ballot]: values[0]?.type,
  };
  return builder.emit(Opcode.Warp, results[operation] ?? i32, values, operation);
}

/** A number of up to 64 bits as one or two `i32`, the low one first. */
function wordsOf(builder: Builder, value: Value): Value[] {
  const bits = scalarBits(value.type);
  const integer = builder.bitcast(value, builder.types.int(bits));
  const parts = bits > 32 ? [integer, builder.lshr(integer, 32)] : [integer];
  return parts.map((part) => builder.resize(part, builder.types.i32));
}

/** Shuffles an integer or a float of up to 64 bits. */
export function buildShuffle(builder: Builder, mask: Operand, value: Value, lane: Operand): Value {
  const [low, high] = wordsOf(builder, value).map((word) =>
    buildWarp(builder, WarpOperation.Shuffle, mask, word, lane),
  );
  if (isBool(value.type)) return builder.compare(Predicate.Ne, low, 0);
  const integer = builder.types.int(scalarBits(value.type));
  const lowPart = builder.resize(low, integer);
  const whole = high ? builder.or(lowPart, builder.shl(builder.resize(high, integer), 32)) : lowPart;
  return builder.bitcast(whole, value.type);
}

/** The lanes whose value, an integer or a float of up to 64 bits, has the same bits as this lane's. */
export function buildMatchAny(builder: Builder, mask: Operand, value: Value): Value {
  return wordsOf(builder, value)
    .map((word) => buildWarp(builder, WarpOperation.Match, mask, word))
    .reduce((low, high) => builder.and(low, high));
}

/** Whether all the lanes that take part have the same value. */
export function buildMatchAll(builder: Builder, mask: Operand, value: Value): Value {
  const present = buildWarp(builder, WarpOperation.Ballot, mask, builder.constants.bool(true));
  return builder.compare(Predicate.Eq, buildMatchAny(builder, mask, value), present);
}
