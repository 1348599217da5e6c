// Floating-point literals as SPIRV-Tools spells them. Values are bit patterns throughout, so NaNs keep their payloads.
import { FPEncoding } from '../enums.generated.ts';

export interface FloatFormat {
  readonly exponentBits: number;
  readonly fractionBits: number;
}

export const FLOAT32: FloatFormat = { exponentBits: 8, fractionBits: 23 };
const FLOAT64: FloatFormat = { exponentBits: 11, fractionBits: 52 };

const IEEE_FORMATS: Readonly<Record<number, FloatFormat>> = {
  16: { exponentBits: 5, fractionBits: 10 },
  32: FLOAT32,
  64: FLOAT64,
};

const ENCODED_FORMATS: Readonly<Record<FPEncoding, FloatFormat>> = {
  [FPEncoding.BFloat16KHR]: { exponentBits: 8, fractionBits: 7 },
  [FPEncoding.Float8E4M3EXT]: { exponentBits: 4, fractionBits: 3 },
  [FPEncoding.Float8E5M2EXT]: { exponentBits: 5, fractionBits: 2 },
};

/** The format of an OpTypeFloat, if its operands name one. */
export function floatFormat(width: number, encoding: FPEncoding | undefined): FloatFormat | undefined {
  const format: FloatFormat | undefined = encoding === undefined ? IEEE_FORMATS[width] : ENCODED_FORMATS[encoding];
  return format && format.exponentBits + format.fractionBits + 1 === width ? format : undefined;
}

function biasOf({ exponentBits }: FloatFormat): number {
  return 2 ** (exponentBits - 1) - 1;
}

/** A magnitude, `significand × 2^exponent`. */
interface Scaled {
  readonly significand: bigint;
  readonly exponent: number;
}

/** Infinities and NaNs come out as numbers one binade above the largest, which is how the text writes them. */
function unpack(bits: bigint, format: FloatFormat): Scaled & { negative: boolean; isOrdinary: boolean } {
  const { exponentBits, fractionBits } = format;
  const fraction = BigInt.asUintN(fractionBits, bits);
  const biased = Number(BigInt.asUintN(exponentBits, bits >> BigInt(fractionBits)));
  return {
    negative: BigInt.asUintN(1, bits >> BigInt(exponentBits + fractionBits)) === 1n,
    significand: biased === 0 ? fraction : fraction | (1n << BigInt(fractionBits)),
    exponent: Math.max(biased, 1) - biasOf(format) - fractionBits,
    isOrdinary: biased === 0 ? fraction === 0n : biased < 2 ** exponentBits - 1,
  };
}

/** Cuts toward zero. What is too large even for a NaN's spelling becomes infinity. */
function pack({ significand, exponent }: Scaled, format: FloatFormat): bigint {
  if (significand === 0n) return 0n;
  const { exponentBits, fractionBits } = format;
  const biased = Math.max(exponent + significand.toString(2).length - 1 + biasOf(format), 1);
  if (biased >= 2 ** exponentBits) return infinityOf(format);
  const shift = exponent - (biased - biasOf(format) - fractionBits);
  // The leading bit of a normal number carries into the exponent field.
  return (BigInt(biased - 1) << BigInt(fractionBits)) + (significand << BigInt(shift));
}

function infinityOf({ exponentBits, fractionBits }: FloatFormat): bigint {
  return BigInt(2 ** exponentBits - 1) << BigInt(fractionBits);
}

export function floatValue(bits: bigint, format: FloatFormat): number {
  const { negative, significand, exponent } = unpack(bits, format);
  const magnitude = BigInt.asUintN(format.exponentBits + format.fractionBits, bits);
  if (magnitude > infinityOf(format)) return Number.NaN;
  const value = magnitude === infinityOf(format) ? Number.POSITIVE_INFINITY : Number(significand) * 2 ** exponent;
  return negative ? -value : value;
}

/** C's `%.Ng`, which rounds a tie to even where JavaScript rounds it up. */
function decimalText(value: number, precision: number): string {
  const exact = value.toExponential(100);
  const isTieToEven = /^[02468]50*e/.test(exact.slice(precision));
  const [mantissa, power] = (isTieToEven ? exact : value.toExponential(precision - 1)).split('e');
  const digits = mantissa.replace('.', '').slice(0, precision);
  const exponent = Number(power);
  const withPoint = (text: string, place: number): string =>
    `${text.slice(0, place)}.${text.slice(place)}`.replace(/\.?0*$/, '');
  if (exponent < -4 || exponent >= precision) {
    return `${withPoint(digits, 1)}e${power[0]}${power.slice(1).padStart(2, '0')}`;
  }
  return exponent < 0 ? withPoint('0'.repeat(-exponent) + digits, 1) : withPoint(digits, exponent + 1);
}

function hexText({ significand, exponent }: Scaled): string {
  if (significand === 0n) return '0x0p+0';
  const fractionBits = significand.toString(2).length - 1;
  const fraction = (significand << BigInt(-fractionBits & 3)).toString(16).slice(1).replace(/0+$/, '');
  const power = exponent + fractionBits;
  return `0x1${fraction && `.${fraction}`}p${power < 0 ? '' : '+'}${power}`;
}

/** Decimal for zero and the normal numbers of 32 and 64 bits, else hexadecimal. */
export function floatText(bits: bigint, format: FloatFormat): string {
  const parts = unpack(bits, format);
  const sign = parts.negative ? '-' : '';
  if (!parts.isOrdinary || (format !== FLOAT32 && format !== FLOAT64)) return sign + hexText(parts);
  return sign + decimalText(Math.abs(floatValue(bits, format)), format === FLOAT32 ? 9 : 17);
}

function bitsOfDouble(value: number): bigint {
  return new BigUint64Array(Float64Array.of(value).buffer)[0];
}

/** The sign of `decimal − value`, exactly. */
function compareDecimal(decimal: string, value: Scaled): number {
  const [, whole, fraction = '', power = '0'] = /^(\d*)(?:\.(\d*))?(?:e(.+))?$/i.exec(decimal) ?? [];
  const tens = Number(power) - fraction.length;
  const left = (BigInt(whole + fraction) * 10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(-value.exponent, 0));
  const right = (value.significand * 10n ** BigInt(Math.max(-tens, 0))) << BigInt(Math.max(value.exponent, 0));
  return Math.sign(Number(left - right));
}

/** Rounding to double and then to float goes wrong only where the double is midway between two floats. */
function nearestFloat32(decimal: string): bigint {
  const double = Number(decimal);
  const [below, above] = [1 - 2 ** -50, 1 + 2 ** -50].map((factor) => Math.fround(double * factor));
  const side = below + above === 2 * double && below !== above;
  const direction = side ? compareDecimal(decimal, unpack(bitsOfDouble(double), FLOAT64)) : 0;
  const rounded = direction === 0 ? double : direction < 0 ? below : above;
  return BigInt(new Uint32Array(Float32Array.of(rounded).buffer)[0]);
}

function parseMagnitude(text: string, format: FloatFormat): bigint | undefined {
  const hex = /^0x([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d{1,9})$/i.exec(text);
  if (hex) {
    const [, whole, fraction = '', power] = hex;
    return pack(
      { significand: BigInt(`0x0${whole}${fraction}`), exponent: Number(power) - 4 * fraction.length },
      format,
    );
  }
  if (!/^(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text)) return undefined;
  const wide = format === FLOAT64 ? FLOAT64 : FLOAT32;
  const rounded = format === FLOAT64 ? bitsOfDouble(Number(text)) : nearestFloat32(text);
  // The narrow formats are cut from the nearest float, as SPIRV-Tools does.
  const bits = pack(unpack(rounded, wide), format);
  const limit = format === ENCODED_FORMATS[FPEncoding.Float8E4M3EXT] ? 0x7fn : infinityOf(format);
  return bits < limit && Number(text) < 2 ** (biasOf(format) + 2) ? bits : undefined;
}

/** Nothing if the text is no number, or a decimal too large for the format. */
export function parseFloatBits(text: string, format: FloatFormat): bigint | undefined {
  const magnitude = parseMagnitude(text.replace(/^[+-]/, ''), format);
  if (magnitude === undefined || !text.startsWith('-')) return magnitude;
  return magnitude | (1n << BigInt(format.exponentBits + format.fractionBits));
}
