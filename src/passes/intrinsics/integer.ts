// Integer arithmetic intrinsics, at any width: OpenCL.std where it has the instruction, else plain IR.
import type { Builder } from '../../ir/builder.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { scalarBits, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { OpenClStd } from '../../spirv/enums.generated.ts';
import {
  hasStandardWidth,
  type Intrinsic,
  type IntrinsicTable,
  immediate,
  integersLike,
  openClStd,
  requireArguments,
} from './intrinsic.ts';

export type BinaryBuilder = (builder: Builder, left: Value, right: Value) => Value;
type CheckedOperation = (builder: Builder, left: Value, right: Value) => [result: Value, overflow: Value];

export function integerRange(type: Type, signed: boolean): [min: bigint, max: bigint] {
  const size = 1n << BigInt(scalarBits(type));
  return signed ? [-size / 2n, size / 2n - 1n] : [0n, size - 1n];
}

function isNegative(builder: Builder, value: Value): Value {
  return builder.compare(Predicate.Slt, value, 0);
}

/** The least integer where `sign` is negative, else the greatest. */
function signedLimit(builder: Builder, sign: Value): Value {
  return builder.xor(builder.ashr(sign, scalarBits(sign.type) - 1), integerRange(sign.type, true)[1]);
}

function extremum(op: OpenClStd, leftWins: Predicate): BinaryBuilder {
  return (builder, left, right) =>
    hasStandardWidth(left.type)
      ? openClStd(builder, op, [left, right])
      : builder.select(builder.compare(leftWins, left, right), left, right);
}

export const signedMin = extremum(OpenClStd.s_min, Predicate.Slt);
export const signedMax = extremum(OpenClStd.s_max, Predicate.Sgt);
export const unsignedMin = extremum(OpenClStd.u_min, Predicate.Ult);
export const unsignedMax = extremum(OpenClStd.u_max, Predicate.Ugt);

/** Limits a value to the range of a narrower type, and converts it. */
export function saturate(builder: Builder, value: Value, type: Type, signed: boolean): Value {
  const [min, max] = integerRange(type, signed).map((limit) => builder.constants.of(value.type, limit));
  const limited = signed ? signedMax(builder, signedMin(builder, value, max), min) : unsignedMin(builder, value, max);
  return builder.resize(limited, type);
}

const unsignedAdd: CheckedOperation = (builder, left, right) => {
  const sum = builder.add(left, right);
  return [sum, builder.compare(Predicate.Ult, sum, left)];
};

const unsignedSubtract: CheckedOperation = (builder, left, right) => [
  builder.sub(left, right),
  builder.compare(Predicate.Ult, left, right),
];

const signedAdd: CheckedOperation = (builder, left, right) => {
  const sum = builder.add(left, right);
  return [sum, isNegative(builder, builder.and(builder.xor(sum, left), builder.xor(sum, right)))];
};

const signedSubtract: CheckedOperation = (builder, left, right) => {
  const difference = builder.sub(left, right);
  return [difference, isNegative(builder, builder.and(builder.xor(left, right), builder.xor(left, difference)))];
};

function doubleWidth(builder: Builder, value: Value, signed: boolean): Value {
  return builder.resize(value, integersLike(builder, value.type, scalarBits(value.type) * 2), signed);
}

function multiplyHigh(builder: Builder, left: Value, right: Value, signed: boolean): Value {
  const bits = scalarBits(left.type);
  if (bits !== 32 && bits !== 64) {
    const product = builder.mul(doubleWidth(builder, left, signed), doubleWidth(builder, right, signed));
    return builder.resize(builder.lshr(product, bits), left.type);
  }
  const high = openClStd(builder, OpenClStd.u_mul_hi, [left, right]);
  // Intel's CPU driver gets `s_mul_hi` wrong at 64 bits. Read as unsigned, a negative factor adds the other one.
  const excess = (factor: Value, other: Value): Value => builder.and(builder.ashr(factor, bits - 1), other);
  return signed ? builder.sub(high, builder.add(excess(left, right), excess(right, left))) : high;
}

function multiply(signed: boolean): CheckedOperation {
  return (builder, left, right) => {
    const low = builder.mul(left, right);
    const extension = signed ? builder.ashr(low, scalarBits(low.type) - 1) : 0;
    return [low, builder.compare(Predicate.Ne, multiplyHigh(builder, left, right, signed), extension)];
  };
}

function shiftLeft(back: Opcode): CheckedOperation {
  return (builder, left, right) => {
    const shifted = builder.shl(left, right);
    return [shifted, builder.compare(Predicate.Ne, builder.binary(back, shifted, right), left)];
  };
}

function withOverflow(operation: CheckedOperation): Intrinsic {
  return ['{0b}:i0', ({ builder, type, args }) => builder.compose(type, operation(builder, args[0], args[1]))];
}

/** A signed result overflows in the direction of the left operand's sign. */
function saturating(operation: CheckedOperation, limit: 'signed' | 0 | -1, op?: OpenClStd): Intrinsic {
  return binary((builder, left, right) => {
    if (op !== undefined && hasStandardWidth(left.type)) return openClStd(builder, op, [left, right]);
    const [result, overflow] = operation(builder, left, right);
    const bound = limit === 'signed' ? signedLimit(builder, left) : builder.constants.of(left.type, limit);
    return builder.select(overflow, bound, result);
  });
}

function binary(operation: BinaryBuilder, equivalent?: OpenClStd): Intrinsic {
  return ['i:==', ({ builder, args }) => operation(builder, args[0], args[1]), equivalent];
}

function threeWayCompare(greater: Predicate, less: Predicate): Intrinsic {
  return [
    'i:i0',
    ({ builder, type, args: [left, right] }) =>
      builder.sub(
        builder.resize(builder.compare(greater, left, right), type),
        builder.resize(builder.compare(less, left, right), type),
      ),
  ];
}

/** Rounds down, as LLVM's own code generators do. */
function divideDown(builder: Builder, dividend: Value, divisor: Value, signed: boolean): Value {
  if (!signed) return builder.binary(Opcode.UDiv, dividend, divisor);
  const quotient = builder.binary(Opcode.SDiv, dividend, divisor);
  const inexact = builder.compare(Predicate.Ne, builder.mul(quotient, divisor), dividend);
  const roundedUp = builder.and(inexact, isNegative(builder, builder.xor(dividend, divisor)));
  return builder.sub(quotient, builder.resize(roundedUp, quotient.type));
}

function fixedPoint(op: 'mul' | 'div', signed: boolean, saturates: boolean): Intrinsic {
  return [
    'i:==C',
    ({ builder, type, args }) => {
      const scale = immediate(args[2]);
      requireArguments(scale < scalarBits(type) + (signed ? 0 : 1));
      const [left, right] = [args[0], args[1]].map((value) => doubleWidth(builder, value, signed));
      const result =
        op === 'mul'
          ? builder.binary(signed ? Opcode.AShr : Opcode.LShr, builder.mul(left, right), scale)
          : divideDown(builder, builder.shl(left, scale), right, signed);
      return saturates ? saturate(builder, result, type, signed) : builder.resize(result, type);
    },
  ];
}

export const INTEGER_INTRINSICS: IntrinsicTable = {
  abs: [
    'i:=*',
    ({ builder, type, args: [value] }) =>
      builder.select(isNegative(builder, value), builder.sub(builder.constants.zero(type), value), value),
  ],
  smin: binary(signedMin, OpenClStd.s_min),
  smax: binary(signedMax, OpenClStd.s_max),
  umin: binary(unsignedMin, OpenClStd.u_min),
  umax: binary(unsignedMax, OpenClStd.u_max),
  scmp: threeWayCompare(Predicate.Sgt, Predicate.Slt),
  ucmp: threeWayCompare(Predicate.Ugt, Predicate.Ult),
  'sadd.with.overflow': withOverflow(signedAdd),
  'uadd.with.overflow': withOverflow(unsignedAdd),
  'ssub.with.overflow': withOverflow(signedSubtract),
  'usub.with.overflow': withOverflow(unsignedSubtract),
  'smul.with.overflow': withOverflow(multiply(true)),
  'umul.with.overflow': withOverflow(multiply(false)),
  'sadd.sat': saturating(signedAdd, 'signed', OpenClStd.s_add_sat),
  'uadd.sat': saturating(unsignedAdd, -1, OpenClStd.u_add_sat),
  'ssub.sat': saturating(signedSubtract, 'signed', OpenClStd.s_sub_sat),
  'usub.sat': saturating(unsignedSubtract, 0, OpenClStd.u_sub_sat),
  'sshl.sat': saturating(shiftLeft(Opcode.AShr), 'signed'),
  'ushl.sat': saturating(shiftLeft(Opcode.LShr), -1),
  'smul.fix': fixedPoint('mul', true, false),
  'umul.fix': fixedPoint('mul', false, false),
  'smul.fix.sat': fixedPoint('mul', true, true),
  'umul.fix.sat': fixedPoint('mul', false, true),
  'sdiv.fix': fixedPoint('div', true, false),
  'udiv.fix': fixedPoint('div', false, false),
  'sdiv.fix.sat': fixedPoint('div', true, true),
  'udiv.fix.sat': fixedPoint('div', false, true),
};
