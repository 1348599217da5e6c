// PTX's types, and the rule that any register may be read as any type.
import type { Builder } from '../../../ir/builder.ts';
import { Opcode, Predicate } from '../../../ir/opcode.ts';
import { unsupported } from '../../../ir/problem.ts';
import { isBool, laneCount, scalarBits, scalarOf, type Type, type TypeTable } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';

export interface PtxType {
  /** Such as `u32` or `f16x2`. */
  readonly name: string;
  /** A pair is a vector. A float format that the IR lacks, such as `tf32`, is an integer. */
  readonly ir: Type;
  readonly isSigned: boolean;
  readonly isFloat: boolean;
}

const TYPE_NAME = /^(?:[bsu](?:2|4|8|16|32|64|128)|b?f16|f32|f64|tf32|e4m3|e5m2|pred)(x2)?$/;

function scalarNamed(name: string, types: TypeTable): Type {
  if (name === 'pred') return types.i1;
  if (name === 'bf16') return types.float('bfloat');
  if (name[0] === 'e') return types.i8;
  const bits = Number(name.replace(/\D+/, ''));
  return name[0] !== 'f' ? types.int(bits) : bits === 16 ? types.f16 : bits === 32 ? types.f32 : types.f64;
}

export function ptxType(name: string, types: TypeTable): PtxType | undefined {
  if (!TYPE_NAME.test(name)) return undefined;
  const scalar = scalarNamed(name.replace('x2', ''), types);
  const ir = name.endsWith('x2') ? types.vector(scalar, 2) : scalar;
  return { name, ir, isSigned: name[0] === 's', isFloat: /f|^e/.test(name) };
}

export function sizeInBits({ module }: Builder, type: Type): number {
  if (type.kind === 'pointer') return module.layout.pointerBits();
  return scalarBits(type) * laneCount(type) || unsupported('a PTX register holds only numbers and pointers');
}

/** All of a value's bits, as one integer. */
export function asInteger(builder: Builder, value: Value): Value {
  const type = builder.types.int(sizeInBits(builder, value.type));
  return builder.cast(value.type.kind === 'pointer' ? Opcode.PtrToInt : Opcode.BitCast, value, type);
}

/** The same bits in another type, cut or extended where the sizes differ. */
export function reinterpret(builder: Builder, value: Value, type: Type, isSigned = false): Value {
  if (value.type === type) return value;
  const bits = sizeInBits(builder, type);
  const hasPointer = type.kind === 'pointer' || value.type.kind === 'pointer';
  if (!hasPointer && bits === sizeInBits(builder, value.type)) return builder.bitcast(value, type);
  const integer = asInteger(builder, value);
  if (isBool(type)) return builder.compare(Predicate.Ne, integer, 0);
  const resized = builder.resize(integer, builder.types.int(bits), isSigned);
  return builder.cast(type.kind === 'pointer' ? Opcode.IntToPtr : Opcode.BitCast, resized, type);
}

/** Joins integers of one width into `type`, the first one lowest. */
export function pack(builder: Builder, parts: readonly Value[], type: Type): Value {
  const whole = builder.types.int(sizeInBits(builder, type));
  const placed = parts.map((part, index) => builder.shl(builder.resize(part, whole), index * scalarBits(part.type)));
  const joined = placed.reduce((low, high) => builder.or(low, high));
  return reinterpret(builder, joined, type);
}

/** The reverse of `pack`. */
export function unpack(builder: Builder, value: Value, count: number): Value[] {
  const whole = asInteger(builder, value);
  const bits = scalarBits(whole.type) / count;
  if (!Number.isInteger(bits)) unsupported(`${scalarBits(whole.type)} bits do not divide among ${count} registers`);
  return Array.from({ length: count }, (_, index) =>
    builder.resize(builder.lshr(whole, index * bits), builder.types.int(bits)),
  );
}

/** A type as it ends the name of an LLVM intrinsic, such as `v2f16`. */
export function intrinsicSuffix(type: Type): string {
  const scalar = scalarOf(type);
  const letters = scalar.kind !== 'float' ? 'i' : scalar.format === 'bfloat' ? 'bf' : 'f';
  return `${type.kind === 'vector' ? `v${type.length}` : ''}${letters}${scalarBits(type)}`;
}
