// Turns the records of a printf buffer into text. The C library formats each number.
import type { PrintfCall } from '../../target/reflection.ts';
import { cString, koffi } from '../native.ts';
import { bytesOf, loadScalar, parseValueType, type ScalarType } from '../scalars.ts';

export const PRINTF_HEADER_BYTES = 8;

/** Flags, width and precision; OpenCL's vector size; the length; the conversion. */
const SPECIFIER = /%([-+ #0]*\d*(?:\.\d*)?)(?:v\d+)?(hh|hl|h|ll?)?([diouxXfFeEgGaAcsp%])/g;
const LENGTH_BITS: Readonly<Record<string, number>> = { hh: 8, h: 16, hl: 32, l: 64, ll: 64 };
const WORD = 4;

const windows = process.platform === 'win32';
const snprintf = koffi
  .load(windows ? 'msvcrt.dll' : null)
  .func(windows ? '_snprintf' : 'snprintf', 'int', ['void *', 'size_t', 'str', '...']);

function formatInC(format: string, type: string, value: unknown): string {
  const bytes = new Uint8Array(Math.max(0, snprintf(null, 0, format, type, value)) + 1);
  snprintf(bytes, bytes.length, format, type, value);
  return cString(bytes);
}

interface PrintfArgument {
  readonly scalar?: ScalarType;
  readonly lanes: readonly (number | bigint | string)[];
}

function formatLane(lane: number | bigint | string, style: string, bits: number, conversion: string): string {
  if (typeof lane === 'string' || conversion === 's') return formatInC(`%${style}s`, 'str', String(lane));
  if ('fFeEgGaA'.includes(conversion)) return formatInC(`%${style}${conversion}`, 'double', Number(lane));
  const integer = typeof lane === 'bigint' || Number.isInteger(lane) ? BigInt(lane) : 0n;
  if (conversion === 'c') return formatInC(`%${style}c`, 'int', Number(integer & 0xffn));
  if ('di'.includes(conversion)) return formatInC(`%${style}lld`, 'int64_t', BigInt.asIntN(bits, integer));
  const format = conversion === 'p' ? `%#${style}llx` : `%${style}ll${conversion}`;
  return formatInC(format, 'uint64_t', BigInt.asUintN(bits, integer));
}

function formatCall(format: string, args: PrintfArgument[]): string {
  return format.replace(SPECIFIER, (specifier: string, style: string, length: string, conversion: string) => {
    if (conversion === '%') return '%';
    const argument = args.shift();
    const bits = LENGTH_BITS[length] ?? 8 * (argument?.scalar?.bytes ?? WORD);
    return argument?.lanes.map((lane) => formatLane(lane, style, bits, conversion)).join(',') ?? specifier;
  });
}

export function printfText(buffer: Uint8Array, calls: readonly PrintfCall[]): string {
  const view = new DataView(buffer.buffer, buffer.byteOffset, buffer.length);
  const end = Math.min(buffer.length, PRINTF_HEADER_BYTES + view.getUint32(0, true));
  let position = PRINTF_HEADER_BYTES;

  function take(name: string, { strings }: PrintfCall): PrintfArgument {
    const start = position;
    const type = parseValueType(name);
    position += type ? Math.ceil((type.scalar.bytes * type.lanes) / WORD) * WORD : WORD;
    if (position > end) return { lanes: [] };
    if (!type) return { lanes: [strings[view.getUint32(start, true)] ?? '(null)'] };
    const { scalar, lanes } = type;
    const array = new scalar.array(lanes);
    bytesOf(array).set(buffer.subarray(start, start + array.byteLength));
    return { scalar, lanes: Array.from({ length: lanes }, (_, lane) => loadScalar(array, lane, scalar)) };
  }

  let text = '';
  while (position + WORD <= end) {
    const call = calls[view.getUint32(position, true)];
    if (!call) break;
    position += WORD;
    text += formatCall(
      call.format,
      call.argumentTypes.map((type) => take(type, call)),
    );
  }
  return text;
}
