// The addresses of kernel ABI 2 (docs/vulkan-portable.md), which are made up: a buffer's number, then an offset.
import { refuse } from '../support/diagnostic.ts';
import { BUFFER_OFFSET_BITS, NARROW_BUFFER_NUMBERS } from '../target/reflection.ts';
import type { BufferRange, DriverBuffer } from './driver.ts';

const WIDE_NUMBERS = 2 ** 30 - 1;

/** For all programs, so that a pointer which one kernel stores means the same to any other. */
const wideNumbers = new WeakMap<DriverBuffer, number>();
let wideCount = 0;

function wideNumberOf(buffer: DriverBuffer): number {
  const number = wideNumbers.get(buffer) ?? (wideCount++ % WIDE_NUMBERS) + 1;
  wideNumbers.set(buffer, number);
  return number;
}

/** Those of one program. */
export class BoundAddresses {
  readonly #bits: 32 | 64;
  /** 32-bit addresses have few numbers, which are reused. The longest unused comes first. */
  readonly #narrowNumbers = new Map<DriverBuffer, number>();
  #programData: DriverBuffer | undefined;

  constructor(pointerBits: 32 | 64) {
    this.#bits = pointerBits;
  }

  of({ buffer, offset, size }: BufferRange): bigint {
    const offsetBits = BUFFER_OFFSET_BITS[this.#bits];
    if (offset + size > 2 ** offsetBits) {
      refuse(`a kernel with ${this.#bits}-bit pointers reaches the first ${2 ** offsetBits} bytes of a buffer only`);
    }
    const number = this.#bits === 64 ? wideNumberOf(buffer) : this.#narrowNumberOf(buffer);
    return (BigInt(number) << BigInt(offsetBits)) + BigInt(offset);
  }

  /** Its number is written into it, and so is never reused. */
  pin(programData: DriverBuffer): void {
    this.#programData = programData;
  }

  #narrowNumberOf(buffer: DriverBuffer): number {
    if (buffer === this.#programData) return NARROW_BUFFER_NUMBERS;
    const numbers = this.#narrowNumbers;
    const isFull = numbers.size === NARROW_BUFFER_NUMBERS - 1;
    const holder = numbers.has(buffer) || !isFull ? buffer : [...numbers.keys()][0];
    const number = numbers.get(holder) ?? numbers.size + 1;
    numbers.delete(holder);
    numbers.set(buffer, number);
    return number;
  }
}
