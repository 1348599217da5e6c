// Floating-point intrinsics: mathematics, every flavour of minimum and maximum, and conversions.
import type { Builder } from '../../ir/builder.ts';
import { Flag, Opcode, Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { scalarBits, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { Decoration, FPRoundingMode, OpenClStd } from '../../spirv/enums.generated.ts';
import { bitsOf } from './float-fields.ts';
import { type BinaryBuilder, integerRange, saturate } from './integer.ts';
import {
  fastMathFlags,
  type Intrinsic,
  type IntrinsicCall,
  type IntrinsicTable,
  integersLike,
  openClStd,
  requireArguments,
} from './intrinsic.ts';

export function isBFloat(type: Type): boolean {
  const scalar = scalarOf(type);
  return scalar.kind === 'float' && scalar.format === 'bfloat';
}

function toFloat(builder: Builder, value: Value): Value {
  return builder.cast(Opcode.FPExt, value, builder.types.shapedLike(value.type, builder.types.f32));
}

/** OpenCL.std has nothing for bfloat, which is therefore computed in float. */
function math(builder: Builder, op: OpenClStd, operands: readonly Value[]): Value {
  const { type } = operands[0];
  if (!isBFloat(type)) return openClStd(builder, op, operands);
  const promoted = operands.map((operand) => (operand.type === type ? toFloat(builder, operand) : operand));
  return builder.cast(Opcode.FPTrunc, openClStd(builder, op, promoted), type);
}

/** Changes the sign bit alone, even of a NaN. Without `from` the result is positive. */
function withSign(builder: Builder, value: Value, from?: Value): Value {
  const bits = scalarBits(value.type);
  if (!isBFloat(value.type) && bits <= 64) {
    return from ? openClStd(builder, OpenClStd.copysign, [value, from]) : openClStd(builder, OpenClStd.fabs, [value]);
  }
  const sign = 1n << BigInt(bits - 1);
  const magnitude = builder.and(bitsOf(builder, value), sign - 1n);
  return builder.bitcast(builder.or(magnitude, from ? builder.and(bitsOf(builder, from), sign) : 0), value.type);
}

function isNan(builder: Builder, value: Value): Value {
  return builder.compare(Predicate.FUno, value, value);
}

/** An integer that orders as the float does, with -0 below +0. */
function orderKey(builder: Builder, value: Value): Value {
  const bits = bitsOf(builder, value);
  return builder.xor(bits, builder.lshr(builder.ashr(bits, scalarBits(bits.type) - 1), 1));
}

/** The extremum of IEEE 754-2019, which orders the zeros; one NaN either spreads or is ignored. */
function extremum(op: OpenClStd, leftWins: Predicate, spreadsNan: boolean): BinaryBuilder {
  return (builder, left, right) => {
    const loose = Flag.NoNaNs | Flag.NoSignedZeros;
    if ((fastMathFlags(builder) & loose) === loose) return math(builder, op, [left, right]);
    const leftIsBetter = builder.compare(leftWins, orderKey(builder, left), orderKey(builder, right));
    const [leftIsNan, rightIsNan] = [isNan(builder, left), isNan(builder, right)];
    const nan = builder.constants.of(left.type, Number.NaN);
    if (spreadsNan) {
      return builder.select(builder.or(leftIsNan, rightIsNan), nan, builder.select(leftIsBetter, left, right));
    }
    const takesLeft = builder.or(rightIsNan, builder.and(leftIsBetter, builder.not(leftIsNan)));
    return builder.select(builder.and(leftIsNan, rightIsNan), nan, builder.select(takesLeft, left, right));
  };
}

export const FLOAT_EXTREMA = {
  minnum: (builder, left, right) => math(builder, OpenClStd.fmin, [left, right]),
  maxnum: (builder, left, right) => math(builder, OpenClStd.fmax, [left, right]),
  minimum: extremum(OpenClStd.fmin, Predicate.Slt, true),
  maximum: extremum(OpenClStd.fmax, Predicate.Sgt, true),
  minimumnum: extremum(OpenClStd.fmin, Predicate.Slt, false),
  maximumnum: extremum(OpenClStd.fmax, Predicate.Sgt, false),
} satisfies Record<string, BinaryBuilder>;

function direct(op: OpenClStd, signature = 'f:='): Intrinsic {
  return [signature, ({ builder, args }) => math(builder, op, args), op];
}

function binary(operation: BinaryBuilder, equivalent?: OpenClStd): Intrinsic {
  return ['f:==', ({ builder, args }) => operation(builder, args[0], args[1]), equivalent];
}

function roundToInteger(op: OpenClStd): Intrinsic {
  return ['i:f', ({ builder, type, args }) => builder.cast(Opcode.FPToSI, math(builder, op, args), type)];
}

function pair(first: OpenClStd, second: OpenClStd): Intrinsic {
  return [
    '{00}:f',
    ({ builder, type, args }) => builder.compose(type, [math(builder, first, args), math(builder, second, args)]),
  ];
}

/** OpenCL.std takes an i32 exponent in each lane. */
function withExponent(op: OpenClStd, signature: string): Intrinsic {
  return [
    signature,
    ({ builder, type, args: [value, given] }) => {
      const int = integersLike(builder, given.type, 32);
      const exponent =
        scalarBits(given.type) > 32 ? saturate(builder, given, int, true) : builder.resize(given, int, true);
      return math(builder, op, [value, int.kind === 'vector' ? exponent : builder.splat(exponent, type)]);
    },
  ];
}

function splitFraction({ builder, type, args: [value] }: IntrinsicCall): Value {
  const whole = math(builder, OpenClStd.trunc, [value]);
  const differs = builder.compare(Predicate.FUne, value, whole);
  const fraction = builder.select(differs, builder.binary(Opcode.FSub, value, whole), 0);
  return builder.compose(type, [withSign(builder, fraction, value), whole]);
}

function convertSaturating({ builder, type, args }: IntrinsicCall, signed: boolean): Value {
  const value = scalarBits(args[0].type) < 32 ? toFloat(builder, args[0]) : args[0];
  const [min, max] = integerRange(type, signed);
  // Both bounds are powers of two or zero, and so exact; past the format's range they become infinite.
  const tooLow = builder.compare(Predicate.FOle, value, min);
  const tooHigh = builder.compare(Predicate.FOge, value, max + 1n);
  const isOutside = builder.or(builder.or(tooLow, tooHigh), isNan(builder, value));
  const inside = builder.select(isOutside, builder.constants.zero(value.type), value);
  const converted = builder.cast(signed ? Opcode.FPToSI : Opcode.FPToUI, inside, type);
  const notTooLow = signed ? builder.select(tooLow, builder.constants.of(type, min), converted) : converted;
  return builder.select(tooHigh, builder.constants.of(type, max), notTooLow);
}

function convertFromHalfBits({ builder, type, args: [bits] }: IntrinsicCall): Value {
  requireArguments(bits.type === builder.types.i16);
  return builder.cast(Opcode.FPExt, builder.bitcast(bits, builder.types.f16), type);
}

const ROUNDING_MODES = new Map<unknown, FPRoundingMode>([
  ['round.upward', FPRoundingMode.RTP],
  ['round.downward', FPRoundingMode.RTN],
  ['round.towardzero', FPRoundingMode.RTZ],
]);

/** Gives a conversion to float the rounding mode that a metadata argument names. */
export function roundedAs(conversion: Value, mode: Value | undefined): Value {
  const name = mode?.kind === 'metadata' ? mode.metadata : undefined;
  if (name === 'round.tonearestaway') unsupported('SPIR-V has no conversion that rounds ties away from zero');
  const rounding = ROUNDING_MODES.get(name);
  if (rounding !== undefined && conversion.kind === 'instruction') {
    conversion.decorations = [{ decoration: Decoration.FPRoundingMode, operands: [rounding] }];
  }
  return conversion;
}

export const FLOAT_INTRINSICS: IntrinsicTable = {
  sqrt: direct(OpenClStd.sqrt),
  sin: direct(OpenClStd.sin),
  cos: direct(OpenClStd.cos),
  tan: direct(OpenClStd.tan),
  asin: direct(OpenClStd.asin),
  acos: direct(OpenClStd.acos),
  atan: direct(OpenClStd.atan),
  atan2: direct(OpenClStd.atan2, 'f:=='),
  sinh: direct(OpenClStd.sinh),
  cosh: direct(OpenClStd.cosh),
  tanh: direct(OpenClStd.tanh),
  sincos: pair(OpenClStd.sin, OpenClStd.cos),
  sincospi: pair(OpenClStd.sinpi, OpenClStd.cospi),
  exp: direct(OpenClStd.exp),
  exp2: direct(OpenClStd.exp2),
  exp10: direct(OpenClStd.exp10),
  log: direct(OpenClStd.log),
  log2: direct(OpenClStd.log2),
  log10: direct(OpenClStd.log10),
  pow: direct(OpenClStd.pow, 'f:=='),
  powi: withExponent(OpenClStd.pown, 'f:=I'),
  ldexp: withExponent(OpenClStd.ldexp, 'f:=i'),
  fma: direct(OpenClStd.fma, 'f:==='),
  fmuladd: direct(OpenClStd.mad, 'f:==='),
  fabs: ['f:=', ({ builder, args }) => withSign(builder, args[0]), OpenClStd.fabs],
  copysign: binary(withSign, OpenClStd.copysign),
  floor: direct(OpenClStd.floor),
  ceil: direct(OpenClStd.ceil),
  trunc: direct(OpenClStd.trunc),
  round: direct(OpenClStd.round),
  roundeven: direct(OpenClStd.rint),
  rint: direct(OpenClStd.rint),
  nearbyint: direct(OpenClStd.rint),
  modf: ['{00}:f', splitFraction],
  lround: roundToInteger(OpenClStd.round),
  llround: roundToInteger(OpenClStd.round),
  lrint: roundToInteger(OpenClStd.rint),
  llrint: roundToInteger(OpenClStd.rint),
  ...Object.fromEntries(Object.entries(FLOAT_EXTREMA).map(([name, operation]) => [name, binary(operation)])),
  'fptosi.sat': ['i:f', (call) => convertSaturating(call, true)],
  'fptoui.sat': ['i:f', (call) => convertSaturating(call, false)],
  'fptrunc.round': [
    'f:f?',
    ({ builder, type, args }) => roundedAs(builder.emit(Opcode.FPTrunc, type, [args[0]]), args[1]),
  ],
  'convert.to.fp16': [
    'I:f',
    ({ builder, args }) => bitsOf(builder, builder.cast(Opcode.FPTrunc, args[0], builder.types.f16)),
  ],
  'convert.from.fp16': ['f:I', convertFromHalfBits],
};
