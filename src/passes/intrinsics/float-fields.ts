// Floating-point intrinsics that work on the bit pattern, and so hold for subnormals on devices that flush them.
import type { Builder } from '../../ir/builder.ts';
import { fractionBits } from '../../ir/float-bits.ts';
import { Predicate } from '../../ir/opcode.ts';
import { unsupported } from '../../ir/problem.ts';
import { type FloatType, memberType, scalarOf, type Type } from '../../ir/type.ts';
import type { Value } from '../../ir/value.ts';
import { countLeadingZeros } from './bits.ts';
import { type IntrinsicCall, type IntrinsicTable, immediate, integersLike } from './intrinsic.ts';

interface FloatFields {
  readonly fraction: number;
  readonly bias: number;
  /** Bit patterns. */
  readonly sign: bigint;
  readonly infinity: bigint;
  readonly leastNormal: bigint;
  readonly quiet: bigint;
}

function fieldsOf(type: Type): FloatFields {
  const float = scalarOf(type) as FloatType;
  if (float.bits > 64) unsupported(`SPIR-V has no arithmetic on ${float.format}`);
  const fraction = fractionBits(float);
  const sign = 1n << BigInt(float.bits - 1);
  const leastNormal = 1n << BigInt(fraction);
  const bias = 2 ** (float.bits - fraction - 2) - 1;
  return { fraction, bias, sign, infinity: sign - leastNormal, leastNormal, quiet: leastNormal / 2n };
}

export function bitsOf(builder: Builder, value: Value): Value {
  return builder.bitcast(value, integersLike(builder, value.type));
}

/** The mask of `llvm.is.fpclass` has these bits, for magnitudes in ascending order; NaNs have no sign. */
const POSITIVE_CLASSES = [64, 128, 256, 512, 1, 2];
const NEGATIVE_CLASSES = [32, 16, 8, 4, 1, 2];

function isInClasses({ builder, type, args }: IntrinsicCall): Value {
  const { sign, infinity, leastNormal, quiet } = fieldsOf(args[0].type);
  const starts = [0n, 1n, leastNormal, infinity, infinity + 1n, infinity + quiet, sign];
  const mask = immediate(args[1]);
  const [positive, negative] = [POSITIVE_CLASSES, NEGATIVE_CLASSES].map((classes) =>
    classes.map((bit) => (mask & bit) !== 0),
  );
  // Neighbouring classes make one range of bit patterns.
  const isAmong = (value: Value, wanted: boolean[], base: bigint): Value =>
    wanted.reduce((found: Value, isWanted, first) => {
      if (!isWanted || wanted[first - 1]) return found;
      const end = starts[[...wanted, false].indexOf(false, first)];
      const offset = builder.sub(value, base + starts[first]);
      return builder.or(found, builder.compare(Predicate.Ult, offset, end - starts[first]));
    }, builder.constants.zero(type));
  const bits = bitsOf(builder, args[0]);
  if (positive.join() === negative.join()) return isAmong(builder.and(bits, sign - 1n), positive, 0n);
  return builder.or(isAmong(bits, positive, 0n), isAmong(bits, negative, sign));
}

function splitExponent({ builder, type, args: [value] }: IntrinsicCall): Value {
  const { fraction, bias, sign, infinity, leastNormal } = fieldsOf(value.type);
  const bits = bitsOf(builder, value);
  const magnitude = builder.and(bits, sign - 1n);
  const isSubnormal = builder.compare(Predicate.Ult, magnitude, leastNormal);
  const exponentBits = Math.log2(bias + 1) + 1;
  const shift = builder.select(isSubnormal, builder.sub(countLeadingZeros(builder, magnitude), exponentBits), 0);
  const normalized = builder.shl(magnitude, shift);
  const exponent = builder.sub(builder.sub(builder.lshr(normalized, fraction), shift), bias - 1);
  const signAndFraction = builder.or(builder.and(bits, sign), builder.and(normalized, leastNormal - 1n));
  const significand = builder.or(signAndFraction, BigInt(bias - 1) * leastNormal);
  const isFiniteNonZero = builder.compare(Predicate.Ult, builder.sub(magnitude, 1), infinity - 1n);
  return builder.compose(type, [
    builder.bitcast(builder.select(isFiniteNonZero, significand, bits), value.type),
    builder.resize(builder.select(isFiniteNonZero, exponent, 0), memberType(type, 1), true),
  ]);
}

/** Sets the quiet bit of a NaN. */
function quieted(builder: Builder, value: Value): Value {
  const { sign, infinity, quiet } = fieldsOf(value.type);
  const bits = bitsOf(builder, value);
  const isNan = builder.compare(Predicate.Ugt, builder.and(bits, sign - 1n), infinity);
  return builder.bitcast(builder.select(isNan, builder.or(bits, quiet), bits), value.type);
}

export const FLOAT_FIELD_INTRINSICS: IntrinsicTable = {
  'is.fpclass': ['b:fC', isInClasses],
  frexp: ['{0i}:f', splitExponent],
  canonicalize: ['f:=', ({ builder, args }) => quieted(builder, args[0])],
};
