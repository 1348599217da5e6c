// Between numbers and the bit patterns of binary floating-point formats.
import { unsupported } from './problem.ts';
import type { FloatType } from './type.ts';

/** Bits of fraction, for the formats that a number holds exactly. */
const FRACTION_BITS: Readonly<Record<string, number>> = { half: 10, bfloat: 7, float: 23, double: 52 };

export function fractionBits(type: FloatType): number {
  return FRACTION_BITS[type.format] ?? unsupported(`the target cannot do this with ${type.format}`);
}

const SCRATCH = new DataView(new ArrayBuffer(8));

function roundToEven(value: number): number {
  const nearest = Math.round(value);
  return nearest - value === 0.5 && nearest % 2 === 1 ? nearest - 1 : nearest;
}

/** Rounds to nearest, ties to even. Requires half, bfloat, float or double. */
export function encodeFloat(type: FloatType, value: number): bigint {
  SCRATCH.setFloat64(0, value);
  const double = SCRATCH.getBigUint64(0);
  const fraction = fractionBits(type);
  const topExponent = 2 ** (type.bits - 1 - fraction) - 1;
  if (Number.isNaN(value)) return BigInt(topExponent * 2 + 1) << BigInt(fraction - 1);
  if (type.bits === 64) return double;
  const bias = topExponent >> 1;
  const exponent = Math.max(Number((double >> 52n) & 0x7ffn) - 1023, 1 - bias);
  // The leading one adds into the exponent field, which also carries a rounding overflow.
  const magnitude = (exponent + bias - 1) * 2 ** fraction + roundToEven(Math.abs(value) * 2 ** (fraction - exponent));
  const finite = Number.isFinite(value) ? magnitude : Infinity;
  return ((double >> 63n) << BigInt(type.bits - 1)) | BigInt(Math.min(finite, topExponent * 2 ** fraction));
}

/** Requires half, bfloat, float or double. */
export function decodeFloat(type: FloatType, bits: bigint): number {
  if (type.bits === 64) {
    SCRATCH.setBigUint64(0, bits);
    return SCRATCH.getFloat64(0);
  }
  const fraction = fractionBits(type);
  const topExponent = 2 ** (type.bits - 1 - fraction) - 1;
  const word = Number(bits);
  const sign = word >>> (type.bits - 1) ? -1 : 1;
  const exponent = (word >>> fraction) & topExponent;
  const significand = word & (2 ** fraction - 1);
  if (exponent === topExponent) return significand === 0 ? sign * Infinity : NaN;
  const scale = 2 ** (Math.max(exponent, 1) - (topExponent >> 1) - fraction);
  return sign * (exponent === 0 ? significand : significand + 2 ** fraction) * scale;
}
