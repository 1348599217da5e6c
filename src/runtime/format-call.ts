// One call of printf as C formats it. Widths count bytes and `%c` gives one, so text here has a character for each byte.
import { formatFloat } from './format-float.ts';

type Lane = number | bigint | string | Uint8Array;

export interface PrintfArgument {
  /** Of one lane. */
  readonly bits: number;
  readonly lanes: readonly Lane[];
}

interface Style {
  readonly flags: string;
  readonly width: number;
  readonly precision: number | undefined;
  /** In lower case. */
  readonly conversion: string;
}

/** Flags; width; precision; OpenCL's vector size; the length; the conversion. */
const SPECIFIER = /%([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?(?:v\d+)?(hh|hl|ll?|[hzjt])?([diouxXfFeEgGaAcsp%])/g;
const LENGTH_BITS: Readonly<Record<string, number>> = { hh: 8, h: 16, hl: 32, l: 64, ll: 64 };
const RADIXES: Readonly<Record<string, number>> = { o: 8, x: 16, p: 16 };
/** A width or a precision may come from the kernel, and must not use up the host's memory. */
const LONGEST_FIELD = 1 << 16;

function asBytes(text: string | Uint8Array): string {
  return Array.from(typeof text === 'string' ? new TextEncoder().encode(text) : text, (byte) =>
    String.fromCharCode(byte),
  ).join('');
}

function padded(prefix: string, body: string, { flags, width }: Style, takesZeros: boolean): string {
  if (flags.includes('-')) return (prefix + body).padEnd(width);
  if (takesZeros && flags.includes('0')) return prefix + body.padStart(width - prefix.length, '0');
  return (prefix + body).padStart(width);
}

function signOf(negative: boolean, { flags }: Style): string {
  return negative ? '-' : (['+', ' '].find((flag) => flags.includes(flag)) ?? '');
}

function floatText(value: number, style: Style): string {
  const { flags, precision, conversion } = style;
  const sign = signOf(value < 0 || Object.is(value, -0), style);
  if (!Number.isFinite(value)) return padded(sign, Number.isNaN(value) ? 'nan' : 'inf', style, false);
  const body = formatFloat(value, conversion, precision, flags.includes('#'));
  return padded(conversion === 'a' ? `${sign}0x` : sign, body, style, true);
}

function integerText(given: bigint, bits: number, style: Style): string {
  const { flags, precision, conversion } = style;
  const isSigned = 'di'.includes(conversion);
  const value = isSigned ? BigInt.asIntN(bits, given) : BigInt.asUintN(bits, given);
  const radix = RADIXES[conversion] ?? 10;
  const alternate = flags.includes('#') || conversion === 'p';
  let digits = value === 0n ? '' : (value < 0n ? -value : value).toString(radix);
  if (alternate && radix === 8) digits = `0${digits}`;
  const prefix = isSigned ? signOf(value < 0n, style) : alternate && radix === 16 && value !== 0n ? '0x' : '';
  return padded(prefix, digits.padStart(precision ?? 1, '0'), style, precision === undefined);
}

function laneText(lane: Lane, bits: number, style: Style): string {
  const { conversion, precision } = style;
  if (typeof lane === 'object') return padded('', asBytes(lane).slice(0, precision), style, false);
  if (typeof lane === 'string' || conversion === 's')
    return laneText(new TextEncoder().encode(String(lane)), bits, style);
  if ('fega'.includes(conversion)) return floatText(Number(lane), style);
  const integer = typeof lane === 'bigint' || Number.isInteger(lane) ? BigInt(lane) : 0n;
  if (conversion === 'c') return padded('', String.fromCharCode(Number(integer & 0xffn)), style, false);
  return integerText(integer, bits, style);
}

/** The bytes that the call prints. A specifier that has no argument stays as it is. */
export function formatCall(format: string, given: readonly PrintfArgument[]): Uint8Array {
  const args = [...given];
  const count = (text: string): number => Number(text === '*' ? BigInt.asIntN(32, starred()) : text);
  const starred = (): bigint => BigInt(Math.trunc(Number(args.shift()?.lanes[0])) || 0);
  const text = asBytes(format).replace(SPECIFIER, (specifier: string, ...parts: string[]) => {
    const [flags, widthText, precisionText, length, letter] = parts;
    if (letter === '%') return '%';
    const width = count(widthText);
    const precision = precisionText === undefined ? -1 : count(precisionText);
    const argument = args.shift();
    if (!argument) return specifier;
    const style: Style = {
      flags: width < 0 ? `-${flags}` : flags,
      width: Math.min(Math.abs(width), LONGEST_FIELD),
      precision: precision < 0 ? undefined : Math.min(precision, LONGEST_FIELD),
      conversion: letter.toLowerCase(),
    };
    const lanes = argument.lanes.map((lane) => laneText(lane, LENGTH_BITS[length] ?? argument.bits, style)).join(',');
    return letter === style.conversion ? lanes : lanes.toUpperCase();
  });
  return Uint8Array.from(text, (character) => character.charCodeAt(0));
}
