// Division and float conversions of integers that are wider than the target's, in terms of simpler operations on them.

import type { Builder } from '../../ir/builder.ts';
import { buildIfElse, buildLoop } from '../../ir/control.ts';
import { fractionBits } from '../../ir/float-bits.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { isDivision, Opcode, Predicate } from '../../ir/opcode.ts';
import { type FloatType, scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import type { Legality } from './legality.ts';

/** The significand of a float, in bits. */
export const FLOAT_PRECISION = 24;

function exponentBias(type: FloatType): number {
  return 2 ** (type.bits - fractionBits(type) - 2) - 1;
}

function isNegative(builder: Builder, value: Value): Value {
  return builder.compare(Predicate.Slt, value, 0);
}

function negateIf(builder: Builder, condition: Value, value: Value): Value {
  return builder.select(condition, builder.sub(builder.constants.zero(value.type), value), value);
}

/** Long division, a bit in each round; the dividend shifts out of the variable that the quotient shifts into. */
function divideBitByBit(builder: Builder, dividend: Value, divisor: Value): Value[] {
  const bits = scalarBits(dividend.type);
  const start = [dividend, builder.constants.zero(dividend.type), builder.constants.i32(bits)];
  return buildLoop(builder, start, ([quotient, remainder, rounds]) => {
    const partial = builder.or(builder.shl(remainder, 1), builder.lshr(quotient, bits - 1));
    const fits = builder.compare(Predicate.Uge, partial, divisor);
    const left = builder.sub(rounds, 1);
    const next = [
      builder.or(builder.shl(quotient, 1), builder.resize(fits, quotient.type)),
      builder.select(fits, builder.sub(partial, divisor), partial),
      left,
    ];
    return { next, again: builder.compare(Predicate.Ne, left, 0) };
  });
}

function divideUnsigned(builder: Builder, op: Opcode, operands: readonly Value[], limbBits: number): Value {
  const [dividend, divisor] = operands;
  const bothFit = builder.compare(Predicate.Eq, builder.lshr(builder.or(dividend, divisor), limbBits), 0);
  const divideLimbs = (): Value[] => {
    const [left, right] = operands.map((operand) => builder.resize(operand, builder.types.int(limbBits)));
    return [builder.resize(builder.binary(op, left, right), dividend.type)];
  };
  const divideWhole = (): Value[] => [divideBitByBit(builder, dividend, divisor)[op === Opcode.UDiv ? 0 : 1]];
  return buildIfElse(builder, bothFit, divideLimbs, divideWhole)[0];
}

function divide(builder: Builder, op: Opcode, operands: readonly Value[], limbBits: number): Value {
  if (op === Opcode.UDiv || op === Opcode.URem) return divideUnsigned(builder, op, operands, limbBits);
  const signs = operands.map((operand) => isNegative(builder, operand));
  const magnitudes = operands.map((operand, index) => negateIf(builder, signs[index], operand));
  const result = divideUnsigned(builder, op === Opcode.SDiv ? Opcode.UDiv : Opcode.URem, magnitudes, limbBits);
  return negateIf(builder, op === Opcode.SDiv ? builder.xor(signs[0], signs[1]) : signs[0], result);
}

/** Shifts the leading one to the top, and says by how much. */
function normalize(builder: Builder, value: Value, counter: Type): [Value, Value] {
  const bits = scalarBits(value.type);
  let normalized = value;
  let count: Value = builder.constants.zero(counter);
  for (let step = 2 ** Math.floor(Math.log2(bits - 1)); step >= 1; step /= 2) {
    const hasRoom = builder.compare(Predicate.Eq, builder.lshr(normalized, bits - step), 0);
    normalized = builder.select(hasRoom, builder.shl(normalized, step), normalized);
    count = builder.select(hasRoom, builder.add(count, step), count);
  }
  return [normalized, count];
}

/**
 * Converts the leading bits and scales the result. A lowest bit that is set if anything was cut off keeps the one
 * rounding right. The 16-bit formats get there through a float that is exact. Works on each lane of a vector.
 */
export function integerToFloat(builder: Builder, value: Value, signed: boolean, type: Type): Value {
  const { types, constants } = builder;
  const isSmall = scalarBits(type) === 16;
  const float = isSmall ? types.f32 : (scalarOf(type) as FloatType);
  // Some drivers round twice if the top bit is set.
  const kept = isSmall ? FLOAT_PRECISION : float.bits - 1;
  const [floats, words] = [float, types.int(float.bits)].map((scalar) => types.shapedLike(type, scalar));
  const cut = scalarBits(value.type) - kept;
  const negative = signed ? isNegative(builder, value) : constants.bool(false);
  const [normalized, count] = normalize(builder, negateIf(builder, negative, value), words);
  const isInexact = builder.compare(Predicate.Ne, builder.and(normalized, (1n << BigInt(cut)) - 1n), 0);
  const leading = builder.or(builder.resize(builder.lshr(normalized, cut), words), builder.resize(isInexact, words));
  const bias = exponentBias(float);
  const exponent = builder.sub(constants.of(words, cut + bias), count);
  // Too high an exponent overflows even when limited; only zero gives too low a one.
  const limited = builder.select(builder.compare(Predicate.Ult, exponent, 2 * bias), exponent, 2 * bias);
  const scaleBits = builder.shl(limited, fractionBits(float));
  const sign = signed ? builder.shl(builder.resize(negative, words), float.bits - 1) : 0;
  const scale = builder.bitcast(builder.or(scaleBits, sign), floats);
  const result = builder.binary(Opcode.FMul, builder.cast(Opcode.UIToFP, leading, floats), scale);
  return builder.cast(Opcode.FPTrunc, result, type);
}

export function floatToInteger(builder: Builder, source: Value, type: Type): Value {
  const { types } = builder;
  const value = scalarBits(source.type) === 16 ? builder.cast(Opcode.FPExt, source, types.f32) : source;
  const float = value.type as FloatType;
  const fraction = fractionBits(float);
  const bias = exponentBias(float);
  const bits = builder.bitcast(value, types.int(float.bits));
  const leadingOne = 1n << BigInt(fraction);
  const significand = builder.or(builder.and(bits, leadingOne - 1n), leadingOne);
  const shift = builder.sub(builder.and(builder.lshr(bits, fraction), 2 * bias + 1), bias + fraction);
  const goesDown = isNegative(builder, shift);
  const down = builder.select(goesDown, builder.sub(builder.constants.zero(shift.type), shift), 0);
  const limitedDown = builder.select(builder.compare(Predicate.Ult, down, fraction + 1), down, fraction + 1);
  const whole = builder.resize(builder.lshr(significand, limitedDown), type);
  const up = builder.select(goesDown, builder.constants.zero(shift.type), shift);
  return negateIf(builder, isNegative(builder, bits), builder.shl(whole, builder.resize(up, type)));
}

function widestInteger({ rules }: Legality): number {
  return rules.integerWidths[rules.integerWidths.length - 1];
}

export function isWideOperation({ op, type, operands }: Instruction, legality: Legality): boolean {
  const isWide = (integer: Type): boolean =>
    scalarBits(integer) > widestInteger(legality) && !legality.isLegal(integer);
  if (isDivision(op)) return isWide(type);
  if (op === Opcode.FPToUI || op === Opcode.FPToSI) return isWide(type) && scalarBits(operands[0].type) <= 64;
  if (op !== Opcode.UIToFP && op !== Opcode.SIToFP) return false;
  return isWide(operands[0].type) && scalarBits(type) <= widestInteger(legality);
}

export function lowerWideOperation({ op, type, operands }: Instruction, builder: Builder, legality: Legality): Value {
  if (op === Opcode.FPToUI || op === Opcode.FPToSI) return floatToInteger(builder, operands[0], type);
  if (op === Opcode.UIToFP || op === Opcode.SIToFP)
    return integerToFloat(builder, operands[0], op === Opcode.SIToFP, type);
  return divide(builder, op, operands, widestInteger(legality));
}
