// A float of a format that the target lacks is held in an integer of its size. By now the only arithmetic left on the
// 16-bit formats is conversion to and from wider floats; the others can be moved but not computed with.
import type { Builder } from '../../ir/builder.ts';
import type { ConstantFloat } from '../../ir/constant.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { type FloatType, scalarBits, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Decoration, FPRoundingMode } from '../../spirv/enums.generated.ts';
import { type Legality, Work } from './legality.ts';
import { type PartsOf, type Representation, rebuild } from './retype.ts';

const FLOAT_INFINITY = 0x7f800000;
const HALF_INFINITY = 0x7c00;
/** The difference of the two exponent biases, in a float's exponent field. */
const REBIAS = (127 - 15) << 23;

/** Both take and give the bits in an i32. */
function halfToFloat(builder: Builder, half: Value): Value {
  const magnitude = builder.and(half, 0x7fff);
  const shifted = builder.shl(magnitude, 13);
  const units = builder.cast(Opcode.UIToFP, magnitude, builder.types.f32);
  const subnormal = builder.bitcast(builder.binary(Opcode.FMul, units, 2 ** -24), half.type);
  const finite = builder.select(
    builder.compare(Predicate.Ult, magnitude, 0x400),
    subnormal,
    builder.add(shifted, REBIAS),
  );
  const isBounded = builder.compare(Predicate.Ult, magnitude, HALF_INFINITY);
  const sign = builder.shl(builder.and(half, 0x8000), 16);
  return builder.or(sign, builder.select(isBounded, finite, builder.or(shifted, FLOAT_INFINITY)));
}

/** Rounds to nearest, ties to even. */
function shiftRounding(builder: Builder, value: Value, count: Value): Value {
  const belowHalf = builder.sub(builder.shl(builder.constants.i32(1), builder.sub(count, 1)), 1);
  const isOdd = builder.and(builder.lshr(value, count), 1);
  return builder.lshr(builder.add(builder.add(value, belowHalf), isOdd), count);
}

function atMost(builder: Builder, value: Value, limit: number): Value {
  return builder.select(builder.compare(Predicate.Ult, value, limit), value, limit);
}

/** For a magnitude that is no NaN. */
function floatToHalf(builder: Builder, magnitude: Value): Value {
  const normal = shiftRounding(builder, builder.sub(magnitude, REBIAS), builder.constants.i32(13));
  const significand = builder.or(builder.and(magnitude, 0x7fffff), 0x800000);
  const extra = atMost(builder, builder.sub(builder.constants.i32(113), builder.lshr(magnitude, 23)), 12);
  const subnormal = shiftRounding(builder, significand, builder.add(extra, 13));
  const isSubnormal = builder.compare(Predicate.Ult, magnitude, REBIAS + 0x800000);
  return builder.select(isSubnormal, subnormal, atMost(builder, normal, HALF_INFINITY));
}

/**
 * The bits of a double, keeping 13 bits of fraction whose last is set if anything was cut off. That is exact in a
 * float wherever it matters, and rounds to 16 bits as the double does.
 */
export function withStickyBit(builder: Builder, bits: Value): Value {
  const cut = (1n << 39n) - 1n;
  return builder.and(builder.or(bits, builder.add(builder.and(bits, cut), cut)), ~cut);
}

/** Gives the bits of a float. */
function roundToOdd(builder: Builder, double: Value): Value {
  const { types } = builder;
  const kept = withStickyBit(builder, builder.bitcast(double, types.i64));
  return builder.bitcast(builder.cast(Opcode.FPTrunc, builder.bitcast(kept, types.f64), types.f32), types.i32);
}

function narrow(builder: Builder, value: Value, { format }: FloatType): Value {
  const { types, constants } = builder;
  const bits = value.type === types.f64 ? roundToOdd(builder, value) : builder.bitcast(value, types.i32);
  const magnitude = builder.and(bits, 0x7fffffff);
  const rounded =
    format === 'half' ? floatToHalf(builder, magnitude) : shiftRounding(builder, magnitude, constants.i32(16));
  const isNumber = builder.compare(Predicate.Ule, magnitude, FLOAT_INFINITY);
  const result = builder.select(isNumber, rounded, format === 'half' ? 0x7e00 : 0x7fc0);
  return builder.resize(builder.or(result, builder.and(builder.lshr(bits, 16), 0x8000)), types.i16);
}

function widen(builder: Builder, carrier: Value, { format }: FloatType): Value {
  const bits = builder.resize(carrier, builder.types.i32);
  return builder.bitcast(format === 'half' ? halfToFloat(builder, bits) : builder.shl(bits, 16), builder.types.f32);
}

function roundsToNearest({ decorations = [] }: Instruction): boolean {
  return decorations.every(
    ({ decoration, operands }) => decoration !== Decoration.FPRoundingMode || operands[0] === FPRoundingMode.RTE,
  );
}

function carrierOf({ types }: Module, type: Type): Type {
  return types.int(scalarBits(type));
}

function lower(instruction: Instruction, builder: Builder, partsOf: PartsOf, legality: Legality): Value {
  const { op, type, operands } = instruction;
  const isCarried = (candidate: Type): boolean => (legality.workOf(candidate) & Work.Floats) !== 0;
  const result = isCarried(type) ? carrierOf(builder.module, type) : type;
  const carriers = operands.map((operand) => partsOf(operand)[0]);
  if (op === Opcode.Load || op === Opcode.Store) return rebuild(builder, instruction, result, carriers);
  if (op === Opcode.BitCast) return builder.bitcast(carriers[0], result);
  if (op === Opcode.FNeg) return builder.xor(carriers[0], 1n << BigInt(scalarBits(type) - 1));
  const floats = [instruction, ...operands].flatMap((value) => (value.type.kind === 'float' ? [value.type] : []));
  const fitDouble = floats.every(({ bits }) => bits <= 64);
  if (fitDouble && op === Opcode.FPExt) return builder.cast(op, widen(builder, carriers[0], floats[1]), type);
  if (fitDouble && op === Opcode.FPTrunc && roundsToNearest(instruction))
    return narrow(builder, carriers[0], floats[0]);
  return unsupported(`the target cannot do this with ${floats.find(isCarried)?.format ?? 'that float type'}`);
}

export function floatsAsIntegers(legality: Legality): Representation {
  const { module } = legality;
  return {
    work: Work.Floats,
    partTypes: (type) => [carrierOf(module, type)],
    constantParts: (float) => [module.constants.of(carrierOf(module, float.type), (float as ConstantFloat).bits)],
    lower: (instruction, builder, partsOf) => [lower(instruction, builder, partsOf, legality)],
  };
}
