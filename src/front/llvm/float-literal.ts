// Every way in which IR text has spelled a floating-point constant, as a bit pattern.
import { decodeFloat, encodeFloat, fractionBits } from '../../ir/float-bits.ts';
import type { FloatFormat, FloatType, TypeTable } from '../../ir/type.ts';

/** The letter after `0x` in a format's own bit pattern. */
export const HEX_LETTERS: Partial<Record<FloatFormat, string>> = {
  half: 'H',
  bfloat: 'R',
  x86_fp80: 'K',
  fp128: 'L',
  ppc_fp128: 'M',
};

const DOUBLE_FRACTION = 52;

/** The 128-bit formats are written with their low half first. */
export function swapHalves(bits: bigint): bigint {
  return (BigInt.asUintN(64, bits) << 64n) | (bits >> 64n);
}

/** An infinity, or a NaN if the fraction is not zero. */
function nonFinite(type: FloatType, isNegative: boolean, fraction: bigint): bigint {
  return encodeFloat(type, isNegative ? -Infinity : Infinity) | BigInt.asUintN(fractionBits(type), fraction);
}

/** Plain `0x` gives the bits of a double whatever the type; a NaN keeps the top of its payload. */
function narrowDouble(types: TypeTable, type: FloatType, bits: bigint): bigint {
  const value = decodeFloat(types.f64, bits);
  if (!Number.isNaN(value)) return encodeFloat(type, value);
  const payload = BigInt.asUintN(DOUBLE_FRACTION, bits) >> BigInt(DOUBLE_FRACTION - fractionBits(type));
  return nonFinite(type, bits >> 63n === 1n, payload || quietBit(type));
}

/** The reverse of `narrowDouble`. */
export function widenToDouble(types: TypeTable, type: FloatType, bits: bigint): bigint {
  const value = decodeFloat(type, bits);
  if (!Number.isNaN(value)) return encodeFloat(types.f64, value);
  const payload = bits << BigInt(DOUBLE_FRACTION - fractionBits(type));
  return nonFinite(types.f64, bits >> BigInt(type.bits - 1) === 1n, payload);
}

function quietBit(type: FloatType): bigint {
  return 1n << BigInt(fractionBits(type) - 1);
}

function bitPattern(type: FloatType, text: string): bigint | undefined {
  const [, letter, digits] = /^(?:f0x|0x([HRKLM]))([\da-fA-F]+)$/.exec(text) ?? [];
  if (!digits || digits.length > type.bits / 4 || (letter && letter !== HEX_LETTERS[type.format])) return undefined;
  const bits = BigInt(`0x${digits}`);
  return letter && type.bits === 128 ? swapHalves(bits) : bits;
}

/** `+inf`, `-qnan`, `+nan(0x1)` or `+snan(0x1)`. */
function namedValue(type: FloatType, text: string): bigint | undefined {
  const [, sign, name, payload = '0'] = /^([-+])(inf|qnan|s?nan)(?:\((0x[\da-fA-F]+|\d+)\))?$/.exec(text) ?? [];
  if (!name) return undefined;
  const quiet = quietBit(type);
  const fraction = BigInt(payload) % quiet;
  return nonFinite(
    type,
    sign === '-',
    name === 'inf' ? 0n : name === 'snan' ? fraction || quiet >> 1n : fraction | quiet,
  );
}

/** C's `0x1.8p3`. */
function hexadecimalValue(text: string): number | undefined {
  const [, sign, whole, fraction, exponent] = /^([-+]?)0x([\da-f]+)\.?([\da-f]*)p([-+]?\d+)$/i.exec(text) ?? [];
  if (!whole) return undefined;
  const scale = Number(exponent) - 4 * fraction.length;
  // In two steps, since the scale of a subnormal is itself too small for a double.
  const half = Math.trunc(scale / 2);
  const magnitude = Number(`0x${whole}${fraction}`) * 2 ** half * 2 ** (scale - half) || 0;
  return sign === '-' ? -magnitude : magnitude;
}

/** Undefined if the text is no literal of the type. */
export function floatLiteralBits(types: TypeTable, type: FloatType, text: string): bigint | undefined {
  if (type.bits > 64) return bitPattern(type, text);
  if (/^[-+]?\d+\.\d*(e[-+]?\d+)?$/i.test(text)) return encodeFloat(type, Number(text));
  if (/^0x[\da-fA-F]{1,16}$/.test(text)) return narrowDouble(types, type, BigInt(text));
  const value = hexadecimalValue(text);
  return value === undefined ? (bitPattern(type, text) ?? namedValue(type, text)) : encodeFloat(type, value);
}
