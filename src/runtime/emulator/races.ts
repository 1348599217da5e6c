// Finds data races: two accesses to one byte, of which one writes and one is not atomic, with nothing to order them.
import type { Group } from './group.ts';
import { FLAG_BITS, type History, Manner, RECORD } from './history.ts';
import type { Ordering } from './ordering.ts';
import type { Region } from './regions.ts';

export interface Access {
  readonly site: number;
  readonly serial: number;
  /** A set of `Manner`. */
  readonly manner: number;
}

export interface RaceListener {
  raced(region: Region, address: number, earlier: Access, later: Access): void;
}

export class RaceDetector {
  readonly #group: Group;
  readonly #ordering: Ordering;
  readonly #listener: RaceListener;
  // The access that is being checked.
  #index = 0;
  #serial = 0;
  #label = 0;
  #isLocal = false;

  constructor(group: Group, ordering: Ordering, listener: RaceListener) {
    this.#group = group;
    this.#ordering = ordering;
    this.#listener = listener;
  }

  access(region: Region, history: History, site: number, address: number, size: number, manner: number): void {
    const offset = address - history.block.base;
    if (manner === 0 && size === 4 && this.#readsQuickly(history, site, offset)) return;
    while ((offset | size) & ((1 << history.shift) - 1)) history.refine();
    this.#index = this.#group.running;
    this.#serial = (this.#group.firstSerial + this.#index) | 0;
    this.#label = (site << FLAG_BITS) | manner;
    this.#isLocal = history.isLocal;
    const own = history.tableFor(manner);
    const { shift, writes, reads, updates } = history;
    const first = offset >>> shift;
    for (let cell = first; cell < first + (size >> shift); cell++) {
      const single = cell * RECORD;
      const pair = 2 * single;
      // Work-items often store one value to one place, as to a flag, and no order of those stores is wrong.
      if (writes && !(manner & Manner.Idle) && this.#conflicts(writes, single))
        this.#report(region, address, writes, single);
      if (updates && !this.#hasSeenNewest(updates, pair + RECORD)) this.#checkPair(region, address, updates, pair);
      if (reads && manner & Manner.Writes) this.#checkPair(region, address, reads, pair);
      if (own === writes) this.#record(own, single);
      else this.#recordInPair(own, pair);
      if (own === updates) this.#record(own, pair + RECORD);
    }
  }

  /** The commonest access: a plain read of a word that was last written, if at all, before the group's last barrier. */
  #readsQuickly({ shift, writes, reads, updates, isLocal }: History, site: number, offset: number): boolean {
    if (shift !== 2 || !reads || updates || offset & 3) return false;
    const ordering = this.#ordering;
    const single = (offset >>> 2) * RECORD;
    if (writes && writes[single] !== 0 && !ordering.isBehindBarrier(writes[single + 1], isLocal)) return false;
    let at = 2 * single;
    const serial = (this.#group.firstSerial + this.#group.running) | 0;
    if (reads[at] !== 0 && reads[at] !== serial && !ordering.isBehindBarrier(reads[at + 1], isLocal)) {
      if (reads[at + 1] !== ordering.now) return false;
      at += RECORD;
    }
    reads[at] = serial;
    reads[at + 1] = ordering.now;
    reads[at + 2] = site << FLAG_BITS;
    return true;
  }

  #isUnordered(table: Int32Array, at: number): boolean {
    const serial = table[at];
    if (serial === 0 || serial === this.#serial) return false;
    return !this.#ordering.isBefore(serial, table[at + 1], this.#index, this.#isLocal);
  }

  #conflicts(table: Int32Array, at: number): boolean {
    const earlier = table[at + 2];
    if (earlier & this.#label & Manner.Atomic) {
      const isInGroup = (table[at] - this.#group.firstSerial) >>> 0 < this.#group.capacity;
      if (isInGroup || !((earlier | this.#label) & Manner.Scoped)) return false;
    }
    return this.#isUnordered(table, at);
  }

  /** Whoever takes the last ticket from a counter may reset it: its own update has come after all the others. */
  #hasSeenNewest(updates: Int32Array, at: number): boolean {
    return (updates[at + 2] & Manner.Observes) !== 0 && !this.#isUnordered(updates, at);
  }

  #checkPair(region: Region, address: number, table: Int32Array, at: number): void {
    if (this.#conflicts(table, at)) this.#report(region, address, table, at);
    else if (this.#conflicts(table, at + RECORD)) this.#report(region, address, table, at + RECORD);
  }

  #recordInPair(table: Int32Array, at: number): void {
    this.#record(table, this.#isUnordered(table, at) ? at + RECORD : at);
  }

  #record(table: Int32Array, at: number): void {
    table[at] = this.#serial;
    table[at + 1] = this.#ordering.now;
    table[at + 2] = this.#label;
  }

  #report(region: Region, address: number, table: Int32Array, at: number): void {
    const accessOf = (serial: number, label: number): Access => ({
      serial,
      site: label >> FLAG_BITS,
      manner: label & ((1 << FLAG_BITS) - 1),
    });
    this.#listener.raced(region, address, accessOf(table[at], table[at + 2]), accessOf(this.#serial, this.#label));
  }
}
