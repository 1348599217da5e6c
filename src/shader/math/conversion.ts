// Conversions that saturate or name a rounding mode. Vulkan has neither decoration on arithmetic.
import type { Instruction } from '../../ir/instruction.ts';
import { Opcode, Predicate } from '../../ir/opcode.ts';
import { scalarBits, scalarOf } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Decoration, FPRoundingMode, GlslStd, Op } from '../../spirv/enums.generated.ts';
import { type Expander, type Expansion, hardware } from './expander.ts';
import { roundToEven } from './float.ts';

interface Options {
  readonly saturates: boolean;
  readonly mode: FPRoundingMode | undefined;
}

type Conversion = (e: Expander, x: Value, options: Options) => Value;

/** Converting to an integer truncates by itself. */
const ROUNDINGS: Readonly<Partial<Record<FPRoundingMode, Expansion>>> = {
  [FPRoundingMode.RTE]: roundToEven,
  [FPRoundingMode.RTP]: hardware(GlslStd.Ceil),
  [FPRoundingMode.RTN]: hardware(GlslStd.Floor),
};

/** The least value of an integer type, and the first one past its greatest. */
function rangeOf(bits: number, signed: boolean): [bigint, bigint] {
  const end = 1n << BigInt(signed ? bits - 1 : bits);
  return [signed ? -end : 0n, end];
}

function integerToInteger(fromSigned: boolean, toSigned: boolean): Conversion {
  return (e, x, { saturates }) => {
    if (!saturates && fromSigned === toSigned) return e.builder.resize(x, e.type, fromSigned);
    const [fromLeast, fromEnd] = rangeOf(scalarBits(x.type), fromSigned);
    const [least, end] = rangeOf(scalarBits(e.type), toSigned);
    const raised = least > fromLeast ? e.glsl(GlslStd.SMax, x, least) : x;
    const clamped = end < fromEnd ? e.glsl(fromSigned ? GlslStd.SMin : GlslStd.UMin, raised, end - 1n) : raised;
    return e.builder.resize(clamped, e.type, fromSigned);
  };
}

function floatToInteger(signed: boolean): Conversion {
  return (e, operand, { saturates, mode = FPRoundingMode.RTZ }) => {
    const b = e.builder;
    const wide = e.widen(operand);
    const x = ROUNDINGS[mode]?.(e, wide) ?? wide;
    const convert = (value: Value): Value => b.cast(signed ? Opcode.FPToSI : Opcode.FPToUI, value, e.type);
    if (!saturates) return convert(x);
    const [least, end] = rangeOf(scalarBits(e.type), signed);
    const raised = e.glsl(GlslStd.NMax, signed ? e.choose(Predicate.FOrd, x, x, x, 0) : x, least);
    return e.choose(Predicate.FUlt, x, end, convert(raised), end - 1n);
  };
}

/** Each lane as the bits of a half. */
export function toHalfBits(e: Expander, x: Value, mode: Value): Value {
  const b = e.builder;
  return b.mapLanes(e.integers(x.type, 16), [x], ([lane]) => b.resize(e.call('to_half_bits', lane, mode), b.types.i16));
}

function floatToFloat(e: Expander, x: Value, { mode }: Pick<Options, 'mode'>): Value {
  const b = e.builder;
  if (scalarBits(x.type) <= scalarBits(e.type)) return b.cast(Opcode.FPExt, x, e.type);
  if (scalarOf(e.type) === b.types.f16 && (mode !== undefined || scalarBits(x.type) === 64)) {
    return b.bitcast(toHalfBits(e, x, b.constants.i32(mode ?? FPRoundingMode.RTE)), e.type);
  }
  return mode ? e.callLanes('to_float', x, b.constants.i32(mode)) : b.cast(Opcode.FPTrunc, x, e.type);
}

function integerToFloat(signed: boolean): Conversion {
  return (e, x, { mode }) => {
    const b = e.builder;
    const { types } = b;
    if (!mode) return b.cast(signed ? Opcode.SIToFP : Opcode.UIToFP, x, e.type);
    // Rounding twice in one direction is the same as rounding once, so a half can go through a float.
    const rounder = e.library.link('from_integer', Math.max(32, scalarBits(e.type)));
    const rounded = b.mapLanes(types.shapedLike(x.type, rounder.functionType.result), [x], ([lane]) => {
      const magnitude = b.resize(signed ? e.glsl(GlslStd.SAbs, lane) : lane, types.i64);
      const negative = signed ? b.resize(e.isNegative(lane), types.i32) : b.constants.i32(0);
      return b.call(rounder, [magnitude, negative, b.constants.i32(mode)]);
    });
    return floatToFloat(e, rounded, { mode });
  };
}

const CONVERSIONS: Readonly<Partial<Record<Op, Conversion>>> = {
  [Op.SConvert]: integerToInteger(true, true),
  [Op.UConvert]: integerToInteger(false, false),
  [Op.SatConvertSToU]: integerToInteger(true, false),
  [Op.SatConvertUToS]: integerToInteger(false, true),
  [Op.ConvertFToS]: floatToInteger(true),
  [Op.ConvertFToU]: floatToInteger(false),
  [Op.ConvertSToF]: integerToFloat(true),
  [Op.ConvertUToF]: integerToFloat(false),
  [Op.FConvert]: floatToFloat,
};

/** LLVM's casts may carry the decorations too. */
const CASTS: Readonly<Partial<Record<Opcode, Op>>> = {
  [Opcode.FPToSI]: Op.ConvertFToS,
  [Opcode.FPToUI]: Op.ConvertFToU,
  [Opcode.SIToFP]: Op.ConvertSToF,
  [Opcode.UIToFP]: Op.ConvertUToF,
  [Opcode.FPTrunc]: Op.FConvert,
  [Opcode.FPExt]: Op.FConvert,
  [Opcode.Trunc]: Op.UConvert,
  [Opcode.ZExt]: Op.UConvert,
  [Opcode.SExt]: Op.SConvert,
};

/** Drivers take a double to a half through a float, and so round twice. */
function mayRoundTwice({ op, type, operands }: Instruction): boolean {
  return op === Opcode.FPTrunc && scalarBits(type) === 16 && scalarBits(operands[0].type) === 64;
}

/** The expansion of a conversion; undefined for a cast that is right as it is, and for any other instruction. */
export function conversionOf(instruction: Instruction): ((e: Expander, x: Value) => Value) | undefined {
  const { op, subop, decorations } = instruction;
  const opcode = op === Opcode.Spirv ? (subop as Op) : (decorations || mayRoundTwice(instruction)) && CASTS[op];
  const conversion = opcode && CONVERSIONS[opcode];
  if (!conversion) return undefined;
  const saturates = decorations?.some(({ decoration }) => decoration === Decoration.SaturatedConversion) ?? false;
  const [mode] = decorations?.find(({ decoration }) => decoration === Decoration.FPRoundingMode)?.operands ?? [];
  return (e, x) => conversion(e, x, { saturates, mode: typeof mode === 'number' ? mode : undefined });
}
