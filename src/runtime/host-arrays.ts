// Gives the host's arrays among one launch's arguments a place on the device, and brings back what the kernel changed.
// A driver never sees the array itself, whose memory its owner may transfer away at any time.
import { refuse } from '../support/diagnostic.ts';
import type { BufferRange, Driver } from './driver.ts';
import { newRange } from './ranges.ts';
import { bytesOf, isTypedArray } from './scalars.ts';
import type { StructType } from './struct-type.ts';
import type { TypedArray } from './types.ts';

interface Loan {
  readonly array: TypedArray | object[];
  /** Of an array of objects. */
  readonly struct: StructType<object> | undefined;
  readonly subject: string;
  /** The contents at the launch. */
  readonly given: Uint8Array;
  readonly range: BufferRange;
}

/** Both start at the start of their memory. */
function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  const [first, second] = [a, b].map(({ buffer, length }) => new Int32Array(buffer, 0, Math.floor(length / 4)));
  for (let index = 0; index < first.length; index++) if (first[index] !== second[index]) return false;
  return a.subarray(first.byteLength).every((byte, index) => byte === b[first.byteLength + index]);
}

function overlap(a: TypedArray, b: Loan['array']): boolean {
  if (a === b || !isTypedArray(b) || a.buffer !== b.buffer) return false;
  return a.byteOffset < b.byteOffset + b.byteLength && b.byteOffset < a.byteOffset + a.byteLength;
}

function deliver({ array, struct, subject, given }: Loan, result: Uint8Array, all: readonly Loan[]): void {
  if (sameBytes(given, result)) return;
  if (!isTypedArray(array)) {
    for (const [index, value] of struct?.decode(result).entries() ?? []) array[index] = value;
    return;
  }
  if (array.byteLength < result.length) refuse(`${subject} was transferred or shrunk before it could get its results`);
  const bytes = bytesOf(array);
  if (!all.some((other) => overlap(array, other.array))) bytes.set(result);
  else
    for (let index = 0; index < result.length; index++)
      if (result[index] !== given[index]) bytes[index] = result[index];
}

export class HostArrays {
  readonly #driver: Driver;
  #loans: Loan[] = [];

  constructor(driver: Driver) {
    this.#driver = driver;
  }

  borrow(array: Loan['array'], subject: string, struct?: StructType<object>): BufferRange {
    const known = this.#loans.find((loan) => loan.array === array);
    if (known) return known.range;
    const given = struct ? struct.bytesFor(array, subject) : bytesOf(array as TypedArray).slice();
    const range = newRange(this.#driver, given.length);
    this.#loans.push({ array, struct, subject, given, range });
    if (given.length > 0) range.buffer.write(given, 0);
    return range;
  }

  /** Settles when the arrays hold the results of the work queued so far. After an abort they are left alone. */
  copyBack(signal: AbortSignal | undefined): Promise<void> | undefined {
    const loans = this.#loans;
    if (loans.length === 0) return undefined;
    const results = loans.map(({ given }) => new Uint8Array(given.length));
    const reads = loans.map(({ range }, index) => range.size > 0 && range.buffer.read(results[index], 0));
    return Promise.all(reads).then(async () => {
      signal?.throwIfAborted();
      // One array that is gone does not keep the others from their results.
      await Promise.all(loans.map(async (loan, index) => deliver(loan, results[index], loans)));
    });
  }

  release(): void {
    if (this.#loans.length === 0) return;
    for (const { range } of this.#loans) range.buffer.release();
    this.#loans = [];
  }
}
