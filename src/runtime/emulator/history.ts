// The accesses to one block of memory that a later one could race with.
import type { Block } from './heap.ts';

/** A record is the work-item's serial (0 for none), the time, and the site with these flags below it. */
export const RECORD = 3;
export const FLAG_BITS = 5;

export enum Manner {
  Writes = 1,
  Atomic = 2,
  /** Atomic only within its work-group. */
  Scoped = 4,
  /** A store that leaves memory as it is. */
  Idle = 8,
  /** An atomic update whose result is used, as a ticket is. */
  Observes = 16,
}

/**
 * Each cell, a word until some access is narrower, has the last plain write. It also has two reads and two atomic
 * writes: the oldest that may still race and the newest, so that whoever writes next is not the only one on record.
 * Each table is made when it is first needed.
 */
export class History {
  readonly block: Block;
  readonly isLocal: boolean;
  /** From an offset to its cell. */
  shift = 2;
  writes: Int32Array | undefined = undefined;
  reads: Int32Array | undefined = undefined;
  updates: Int32Array | undefined = undefined;

  constructor(block: Block, isLocal: boolean) {
    this.block = block;
    this.isLocal = isLocal;
  }

  /** The table that records such an access. */
  tableFor(manner: number): Int32Array {
    if (!(manner & Manner.Writes)) {
      this.reads ??= this.#table(2);
      return this.reads;
    }
    if (manner & Manner.Atomic) {
      this.updates ??= this.#table(2);
      return this.updates;
    }
    this.writes ??= this.#table(1);
    return this.writes;
  }

  #table(records: number): Int32Array {
    return new Int32Array(Math.ceil(this.block.size / 2 ** this.shift) * records * RECORD);
  }

  /** Halves the cells. */
  refine(): void {
    this.shift--;
    this.writes &&= this.#doubled(this.writes, 1);
    this.reads &&= this.#doubled(this.reads, 2);
    this.updates &&= this.#doubled(this.updates, 2);
  }

  #doubled(old: Int32Array, records: number): Int32Array {
    const table = this.#table(records);
    const width = records * RECORD;
    for (let at = 0; at < old.length; at += width) {
      if (old[at] === 0) continue;
      for (let word = 0; word < 2 * width; word++) table[2 * at + word] = old[at + (word % width)];
    }
    return table;
  }
}
