// What the driver built from a module, kept in the user's cache from one process to the next.
import { cacheKey } from '../cache-key.ts';
import { type Handle, koffi } from '../native.ts';
import { readCache, writeCache } from '../user-cache.ts';
import { cl, clCreate, infoNumbers } from './api.ts';
import type { Queue } from './queue.ts';

const BINARY_SIZES = 0x1165;
const BINARIES = 0x1166;
/** PoCL has a cache of its own, and would compile every kernel to give a binary. */
const CACHES_ITSELF = /^Portable Computing Language/;

export class ProgramCache {
  readonly #queue: Queue;
  readonly #key: string | undefined;

  constructor(queue: Queue, module: Uint8Array) {
    const { name, driver } = queue.device.info;
    this.#queue = queue;
    this.#key = CACHES_ITSELF.test(driver) ? undefined : cacheKey('opencl', name, driver, module);
  }

  /** A program that is yet to be built; nothing where there is no entry, or the driver does not take it. */
  restore(): Handle | undefined {
    const binary = this.#key && readCache(this.#key);
    if (!binary) return undefined;
    const { context, device } = this.#queue;
    const lists = [device.handle, BigInt(binary.length), koffi.address(binary)].map((item) => BigUint64Array.of(item));
    return (
      (clCreate.clCreateProgramWithBinary(context, 1, ...lists, null, null) as unknown as Handle | null) ?? undefined
    );
  }

  store(program: Handle): void {
    const [size] = this.#key ? infoNumbers(cl.clGetProgramInfo, program, BINARY_SIZES) : [];
    if (!this.#key || !size) return;
    const binary = new Uint8Array(new ArrayBuffer(size));
    const list = BigUint64Array.of(koffi.address(binary));
    if (cl.clGetProgramInfo(program, BINARIES, list.byteLength, list, null) === 0) writeCache(this.#key, binary);
  }
}
