// Turns the records of a printf buffer (docs/vulkan-abi.md) into text.
import type { PrintfCall } from '../target/reflection.ts';
import { formatCall, type PrintfArgument } from './format-call.ts';
import { bytesOf, loadScalar, parseValueType } from './scalars.ts';

export const PRINTF_HEADER_BYTES = 8;
/** OpenCL's minimum for a full profile. */
export const PRINTF_CAPACITY = 1 << 20;
export const EMPTY_PRINTF_HEADER: Uint8Array = bytesOf(Uint32Array.of(0, PRINTF_CAPACITY));

const WORD = 4;

/** One for each program, since a character's bytes may come from several calls, or several launches. */
export class PrintfDecoder {
  readonly #calls: readonly PrintfCall[];
  readonly #utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

  constructor(calls: readonly PrintfCall[] = []) {
    this.#calls = calls;
  }

  textOf(buffer: Uint8Array): string {
    const view = new DataView(buffer.buffer, buffer.byteOffset, buffer.length);
    const end = Math.min(buffer.length, PRINTF_HEADER_BYTES + view.getUint32(0, true));
    let position = PRINTF_HEADER_BYTES;

    function takeText(length: number): string | Uint8Array {
      if (length < 0) return '(null)';
      const start = position;
      position += Math.ceil(length / WORD) * WORD;
      return buffer.subarray(start, start + length);
    }

    function take(name: string, { strings }: PrintfCall): PrintfArgument {
      const start = position;
      const type = parseValueType(name);
      const bits = 8 * (type?.scalar.bytes ?? WORD);
      position += type ? Math.ceil((type.scalar.bytes * type.lanes) / WORD) * WORD : WORD;
      if (position > end) return { bits, lanes: [] };
      if (name === 'text') return { bits, lanes: [takeText(view.getInt32(start, true))] };
      if (!type) return { bits, lanes: [strings[view.getUint32(start, true)] ?? '(null)'] };
      const { scalar, lanes } = type;
      const array = new scalar.array(lanes);
      bytesOf(array).set(buffer.subarray(start, start + array.byteLength));
      return { bits, lanes: Array.from({ length: lanes }, (_, lane) => loadScalar(array, lane, scalar)) };
    }

    let text = '';
    while (position + WORD <= end) {
      const call = this.#calls[view.getUint32(position, true)];
      if (!call) break;
      position += WORD;
      const args = call.argumentTypes.map((type) => take(type, call));
      text += this.#utf8.decode(formatCall(call.format, args), { stream: true });
    }
    return text;
  }
}
