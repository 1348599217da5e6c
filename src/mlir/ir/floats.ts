// Float literals, read and written as MLIR does.
import { decodeFloat, encodeFloat } from '../../ir/float-bits.ts';
import type { FloatType } from '../../ir/type.ts';
import type { Type } from './types.ts';

/** Each format with the digits that always give its value back. */
const FORMATS: Readonly<Record<string, readonly [FloatType, digits: number]>> = {
  f16: [{ kind: 'float', id: 0, format: 'half', bits: 16 }, 5],
  bf16: [{ kind: 'float', id: 0, format: 'bfloat', bits: 16 }, 4],
  f32: [{ kind: 'float', id: 0, format: 'float', bits: 32 }, 9],
  f64: [{ kind: 'float', id: 0, format: 'double', bits: 64 }, 17],
};

/** Nothing for a format that SPIR-V lacks. */
export function floatBits(type: Type, value: number): bigint | undefined {
  return type.key in FORMATS ? encodeFloat(FORMATS[type.key][0], value) : undefined;
}

interface Decimal {
  /** Without trailing zeros. */
  readonly digits: string;
  /** The power of ten of the first digit. */
  readonly exponent: number;
}

/** Cuts digits off before it rounds, as LLVM does, so that the last digit is the one that MLIR prints. */
function toDecimal(magnitude: number, precision: number): Decimal {
  if (magnitude === 0) return { digits: '0', exponent: 0 };
  let scaled = magnitude;
  let halvings = 0;
  for (; !Number.isInteger(scaled); halvings++) scaled *= 2;
  const exact = BigInt(scaled) * 5n ** BigInt(halvings);
  const spareBits = Math.max(0, exact.toString(2).length - Math.floor((precision * 196 + 58) / 59));
  const all = String(exact);
  const kept = all.slice(0, all.length - Math.floor((spareBits * 59) / 196));
  const head = kept.slice(0, precision);
  const rounded = kept[precision] >= '5' ? String(BigInt(head) + 1n) : head;
  return { digits: rounded.replace(/0+$/, ''), exponent: all.length - 1 - halvings + rounded.length - head.length };
}

function shortText({ digits, exponent }: Decimal): string {
  const power = String(Math.abs(exponent)).padStart(2, '0');
  return `${digits[0]}.${digits.slice(1).padEnd(6, '0')}e${exponent < 0 ? '-' : '+'}${power}`;
}

/** Plain notation while it takes at most three padding zeros. Nothing for a whole number in plain notation. */
function preciseText({ digits, exponent }: Decimal, precision: number): string | undefined {
  const padding = exponent + 1 - digits.length;
  if (padding >= 0 ? padding > 3 || exponent >= precision : exponent < -3) {
    return `${digits[0]}.${digits.slice(1) || '0'}E${exponent < 0 ? '' : '+'}${exponent}`;
  }
  if (padding >= 0) return undefined;
  return exponent < 0
    ? `0.${'0'.repeat(-exponent - 1)}${digits}`
    : `${digits.slice(0, padding)}.${digits.slice(padding)}`;
}

/** Six digits if they give the bits back, else all digits, else the bits in hexadecimal. */
export function floatText(type: Type, bits: bigint): string {
  const [format, precision] = FORMATS[type.key] ?? [];
  const value = format ? decodeFloat(format, bits) : NaN;
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  const withSign = (text: string | undefined): string[] => (text ? [sign + text] : []);
  const candidates = Number.isFinite(value)
    ? [shortText(toDecimal(Math.abs(value), 6)), preciseText(toDecimal(Math.abs(value), precision), precision)]
    : [];
  const exact = candidates.flatMap(withSign).find((text) => floatBits(type, Number(text)) === bits);
  return exact ?? `0x${bits.toString(16).toUpperCase()}`;
}
