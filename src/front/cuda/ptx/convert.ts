// PTX's `mov` and `cvt`.
import { Opcode, Predicate } from '../../../ir/opcode.ts';
import { laneCount, scalarBits, scalarOf } from '../../../ir/type.ts';
import type { Value } from '../../../ir/value.ts';
import { Op } from '../../../spirv/enums.generated.ts';
import { decorateConversion } from '../../import/values.ts';
import { callLibrary } from '../library/link.ts';
import { flushIfAsked, Rounding, rectifyIfAsked, roundingOf, saturateIfAsked } from './float-modes.ts';
import { clampInteger } from './integer.ts';
import type { InstructionTable, Operation } from './operation.ts';
import { type PtxType, sizeInBits } from './types.ts';

const CONVERTIBLE = /^([su](8|16|32|64)|b?f16(x2)?|f32|f64|tf32|e[45]m[32]x2)$/;
const TO_WHOLE = { rni: 'roundeven', rzi: 'trunc', rmi: 'floor', rpi: 'ceil' };

/** The bits of exponent and of fraction, and the encoding of the largest finite number. */
const FORMATS: Readonly<Record<string, readonly [exponent: number, fraction: number, largest: number]>> = {
  f32: [8, 23, 0x7f7fffff],
  tf32: [8, 10, 0x3fbff],
  f16: [5, 10, 0x7bff],
  bf16: [8, 7, 0x7f7f],
  e5m2: [5, 2, 0x7b],
  e4m3: [4, 3, 0x7e],
};

function laneTypeOf(type: PtxType): PtxType {
  return { ...type, name: type.name.replace('x2', ''), ir: scalarOf(type.ir) };
}

/** Exactly, as a float or a double. `.ftz` concerns only floats. */
export function widened(op: Operation, value: Value, { name }: PtxType): Value {
  const { builder } = op;
  const { i16, i32, f16, f32 } = builder.types;
  if (name === 'f32' || name === 'f64') return name === 'f32' ? flushIfAsked(op, value) : value;
  if (name === 'tf32') return builder.bitcast(value, f32);
  if (name === 'e4m3') return callLibrary(builder, 'from_e4m3', [builder.resize(value, i32)]);
  const short = name === 'e5m2' ? builder.bitcast(builder.shl(builder.resize(value, i16), 8), f16) : value;
  return builder.cast(Opcode.FPExt, short, f32);
}

/** From a float or a double. */
function narrowed(op: Operation, value: Value, { name, ir }: PtxType): Value {
  const { builder } = op;
  const { f32, f64 } = builder.types;
  const rounding = op.has('rna') ? Rounding.NearestAway : roundingOf(op);
  if (ir === f64 || ir === value.type) return builder.cast(Opcode.FPExt, value, ir);
  const saturates = op.has('satfinite');
  // Drivers take a double to 16 bits through a float, and so round twice.
  const isOneStep = ir.kind === 'float' && (ir === f32 || value.type === f32);
  if (isOneStep && rounding === Rounding.NearestEven && !saturates) return builder.cast(Opcode.FPTrunc, value, ir);
  if (name[0] === 'e' && !saturates) op.refuse('it needs .satfinite');
  const format = [rounding, ...FORMATS[name], Number(saturates)].map((number) => builder.constants.i32(number));
  const bits = callLibrary(builder, 'narrow', [value, ...format]);
  if (name === 'tf32') return builder.shl(bits, 13);
  return builder.bitcast(builder.resize(bits, builder.types.int(scalarBits(ir))), ir);
}

function floatToFloat(op: Operation, value: Value, from: PtxType, to: PtxType): Value {
  const wide = rectifyIfAsked(op, saturateIfAsked(op, widened(op, value, from)));
  const toWhole = op.choice('rni', 'rzi', 'rmi', 'rpi');
  const result = narrowed(op, toWhole ? op.intrinsic(TO_WHOLE[toWhole], [wide]) : wide, to);
  return to.name === 'f32' ? flushIfAsked(op, result) : result;
}

/** It always saturates. NaN gives 0, but the top bit alone where either type has 64 bits. */
function floatToInteger(op: Operation, value: Value, from: PtxType, { ir, isSigned }: PtxType): Value {
  const { builder } = op;
  const wide = widened(op, value, from);
  const rounding = op.lookUp(TO_WHOLE);
  const whole = rounding === 'trunc' ? wide : op.intrinsic(rounding, [wide]);
  const result = op.intrinsic(isSigned ? 'fptosi.sat' : 'fptoui.sat', [whole], ir);
  op.has('sat');
  if (scalarBits(wide.type) < 64 && scalarBits(ir) < 64) return result;
  return builder.select(builder.compare(Predicate.FOrd, wide, wide), result, 1n << BigInt(scalarBits(ir) - 1));
}

function integerToFloat(op: Operation, value: Value, { isSigned }: PtxType, to: PtxType): Value {
  const { builder } = op;
  const { i32, f32, f64 } = builder.types;
  const integer = scalarBits(value.type) < 32 ? builder.resize(value, i32, isSigned) : value;
  const rounding = roundingOf(op);
  op.has('ftz');
  if (to.ir.kind !== 'float') op.refuse('its two types do not go together');
  const isToNearest = rounding === Rounding.NearestEven;
  // Rounding twice in one direction is the same as rounding once, and a float holds every integer in a half's range.
  const wide = to.ir === f64 || (isToNearest && to.name === 'bf16') ? to.ir : f32;
  const converted = isToNearest
    ? builder.cast(isSigned ? Opcode.SIToFP : Opcode.UIToFP, integer, wide)
    : decorateConversion(builder.spirv(isSigned ? Op.ConvertSToF : Op.ConvertUToF, wide, [integer]), false, rounding);
  return saturateIfAsked(op, narrowed(op, converted, to));
}

function convertLane(op: Operation, value: Value, from: PtxType, to: PtxType): Value {
  if (from.isFloat) return (to.isFloat ? floatToFloat : floatToInteger)(op, value, from, to);
  if (to.isFloat) return integerToFloat(op, value, from, to);
  if (op.has('sat')) return clampInteger(op, value, from.isSigned, to.ir, to.isSigned);
  return op.builder.resize(value, to.ir, from.isSigned);
}

/** A pair comes from a pair, or from two operands of which the first gives the upper half. */
function convert(op: Operation): Value {
  const { builder } = op;
  const [to, from] = [0, 1].map((index) => op.type(CONVERTIBLE, index));
  if (laneCount(from.ir) > laneCount(to.ir)) op.refuse('its two types do not go together');
  const lanes =
    from.ir.kind === 'vector' ? builder.members(op.value(0, from.ir)) : op.values(laneCount(to.ir), from.ir).reverse();
  const results = lanes.map((lane) => convertLane(op, lane, laneTypeOf(from), laneTypeOf(to)));
  return builder.compose(to.ir, results);
}

/** Saturates two words into the low bits, above which come those of a third operand if there is room. */
function convertAndPack(op: Operation): Value {
  const { builder } = op;
  op.required('sat');
  const { ir, isSigned } = op.type(/^[su](2|4|8|16)$/);
  const bits = scalarBits(ir);
  const end = 2 ** (isSigned ? bits - 1 : bits);
  const [high, low] = op
    .values(2, op.type(/^s32$/, 1).ir)
    .map((word) => op.intrinsic('smax', [op.intrinsic('smin', [word, end - 1]), isSigned ? -end : 0]))
    .map((word) => builder.and(word, 2 ** bits - 1));
  const pair = builder.or(builder.shl(high, bits), low);
  return bits === 16 ? pair : builder.or(builder.shl(op.value(2, op.type(/^b32$/, 2).ir), 2 * bits), pair);
}

/** A register of the right size moves as it is, so that a pointer stays one. */
function move(op: Operation): Value {
  const { ir } = op.type(/./);
  const source = op.source(0);
  const isWhole = source.kind === 'register' && !source.selector;
  const fits = isWhole && sizeInBits(op.builder, source.value.type) === sizeInBits(op.builder, ir);
  return fits ? source.value : op.value(0, ir);
}

export const CONVERSIONS: InstructionTable = { mov: move, cvt: convert, 'cvt.pack': convertAndPack };
