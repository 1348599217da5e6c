// The one WebAssembly memory of a device, and the blocks in it.
import { Address } from '../../back/emulator/machine.ts';
import { alignUp } from '../../ir/layout.ts';
import { refuse } from '../../support/diagnostic.ts';
import { WebAssembly } from './webassembly.ts';

const PAGE = 1 << 16;
const MOST_BYTES = 2 ** 32 - PAGE;
/** Also the least gap between blocks, so that an address just past one is in no other. */
const GRAIN = 256;

export interface Block {
  readonly base: number;
  readonly size: number;
}

export class Heap {
  readonly memory = new WebAssembly.Memory({ initial: Address.Heap / PAGE });
  /** These are made anew when the memory grows. */
  bytes = new Uint8Array(this.memory.buffer);
  words = new Int32Array(this.memory.buffer);
  view = new DataView(this.memory.buffer);
  /** Where each live block starts, with the room that it takes. */
  readonly #taken = new Map<number, Block>();
  /** In order, and never touching. The last runs to the end of the addresses. */
  readonly #free: Block[] = [{ base: Address.Heap, size: MOST_BYTES - Address.Heap }];
  /** Memory from here on has never been used, and so is zero. */
  #fresh: number = Address.Heap;

  /** Zeroed. */
  allocate(size: number, align = GRAIN): Block {
    const room = alignUp(size + Math.max(align, GRAIN), GRAIN);
    const index = this.#free.findIndex((block) => block.size >= room);
    if (index < 0) refuse(`the emulator has no room for ${size} more bytes: all its memory must fit in 4 GiB`);
    const free = this.#free[index];
    this.#reach(free.base + room, size);
    this.#free[index] = { base: free.base + room, size: free.size - room };
    this.bytes.fill(0, free.base, Math.min(free.base + room, this.#fresh));
    this.#fresh = Math.max(this.#fresh, free.base + room);
    const base = alignUp(free.base, align);
    this.#taken.set(base, { base: free.base, size: room });
    return { base, size };
  }

  release(block: Block): void {
    let { base, size } = this.#taken.get(block.base) as Block;
    this.#taken.delete(block.base);
    let index = this.#free.findIndex((free) => free.base > base);
    if (this.#free[index].base === base + size) size += this.#free.splice(index, 1)[0].size;
    const before = this.#free[index - 1];
    if (before && before.base + before.size === base) {
      [base, size] = [before.base, size + before.size];
      this.#free.splice(--index, 1);
    }
    this.#free.splice(index, 0, { base, size });
  }

  word(address: number): number {
    return this.words[address >>> 2];
  }

  setWord(address: number, value: number): void {
    this.words[address >>> 2] = value;
  }

  /** 64 bits, from a number that is not negative. */
  setWide(address: number, value: number): void {
    this.setWord(address, value);
    this.setWord(address + 4, value / 2 ** 32);
  }

  #reach(end: number, wanted: number): void {
    const { length } = this.bytes;
    if (end <= length) return;
    try {
      // Growing is slow, and pages cost nothing until they are used.
      this.memory.grow(Math.ceil((Math.min(Math.max(end, length * 1.25), MOST_BYTES) - length) / PAGE));
    } catch {
      refuse(`the emulator could not get ${wanted} more bytes of memory`);
    }
    const { buffer } = this.memory;
    this.bytes = new Uint8Array(buffer);
    this.words = new Int32Array(buffer);
    this.view = new DataView(buffer);
  }
}
