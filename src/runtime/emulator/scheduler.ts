// Runs a work-group: each work-item goes on to its next wait, and a wait ends once those that it names are there.
import type { Wait } from '../../back/emulator/compiled.ts';
import { Action, Gathering, Item, OUTSIDE, type Sweep } from '../../back/emulator/machine.ts';
import type { Exchange } from './exchange.ts';
import type { Group } from './group.ts';
import type { Heap } from './heap.ts';

/** Whoever checks the launch. */
export interface SchedulingObserver {
  /** The members, all at a barrier, have these memory semantics. */
  ordered(wait: Wait, members: readonly number[], semantics: number): void;
  /** `absent` should have come to the wait of `waiting`, and is at `elsewhere` or has left the kernel. */
  missed(wait: Wait, waiting: number, absent: number, elsewhere: Wait | undefined): void;
  /** The work-item has come with a mask that does not name it. */
  uninvited(wait: Wait, index: number): void;
}

const APART = -1;

export class Scheduler {
  readonly #heap: Heap;
  readonly #group: Group;
  /** By number; none for `OUTSIDE`. */
  readonly #waits: readonly (Wait | undefined)[];
  readonly #sweep: Sweep;
  readonly #exchange: Exchange;
  readonly #observer: SchedulingObserver | undefined;
  #everyone: readonly number[] = [];

  constructor(
    heap: Heap,
    group: Group,
    waits: readonly Wait[],
    sweep: Sweep,
    exchange: Exchange,
    observer?: SchedulingObserver,
  ) {
    this.#heap = heap;
    this.#group = group;
    this.#waits = [undefined, ...waits];
    this.#sweep = sweep;
    this.#exchange = exchange;
    this.#observer = observer;
  }

  runGroup(): void {
    const { size } = this.#group;
    if (this.#everyone.length !== size) this.#everyone = [...Array(size).keys()];
    for (let common = this.#resume(0, size, OUTSIDE); common !== OUTSIDE; ) {
      const wait = common === APART ? undefined : this.#waits[common];
      if (wait?.gathering === Gathering.WorkGroup) {
        this.#act(wait, this.#everyone);
        common = this.#resume(0, size, common);
      } else common = this.#runApart();
    }
  }

  #resume(first: number, end: number, from: number): number {
    const group = this.#group;
    return this.#sweep(group.recordOf(first), group.recordOf(end), group.stride, from);
  }

  #read(index: number, field: Item): number {
    return this.#heap.word(this.#group.recordOf(index) + field);
  }

  #waitOf(index: number): Wait | undefined {
    return this.#waits[this.#read(index, Item.Wait)];
  }

  #act(wait: Wait, members: readonly number[]): void {
    if (wait.action === Action.OrderMemory) this.#observer?.ordered(wait, members, this.#read(members[0], Item.Choice));
    else if (wait.action !== Action.None) this.#exchange.perform(wait, members);
  }

  #release(members: readonly number[]): void {
    this.#act(this.#waitOf(members[0]) as Wait, members);
    for (let place = 0; place < members.length; ) {
      const first = members[place];
      const from = this.#read(first, Item.Wait);
      let end = first + 1;
      while (members[++place] === end && this.#read(end, Item.Wait) === from) end++;
      this.#resume(first, end, from);
    }
  }

  /** Takes each sub-group as far as it can go alone. Gives the wait that all are then at, or `APART`. */
  #runApart(): number {
    const { subGroupSize } = this.#group.grid;
    const everyone = this.#everyone;
    let hasMoved = false;
    for (let first = 0; first < everyone.length; first += subGroupSize) {
      const lanes = everyone.slice(first, first + subGroupSize);
      const polling = lanes.filter((index) => this.#waitOf(index)?.gathering === Gathering.Nobody);
      for (let ready = polling.length > 0 ? polling : this.#ready(lanes); ready; ready = this.#ready(lanes)) {
        this.#release(ready);
        hasMoved = true;
      }
    }
    if (!hasMoved) this.#releaseStuck();
    const common = this.#read(0, Item.Wait);
    return everyone.every((index) => this.#read(index, Item.Wait) === common) ? common : APART;
  }

  /** Lanes of the sub-group whose wait is over. */
  #ready(lanes: readonly number[]): readonly number[] | undefined {
    let earliest = Infinity;
    let isAnyPolling = false;
    for (const index of lanes) {
      const wait = this.#waitOf(index);
      if (!wait || wait.gathering === Gathering.WorkGroup) continue;
      if (wait.gathering === Gathering.Nobody) isAnyPolling = true;
      else if (wait.gathering >= Gathering.Active) earliest = Math.min(earliest, this.#read(index, Item.Wait));
      else if (this.#named(index, lanes).every((other) => this.#meets(index, other) || !this.#waitOf(other))) {
        return this.#gather(index, lanes);
      }
    }
    if (earliest === Infinity || isAnyPolling) return undefined;
    return lanes.filter((index) => this.#read(index, Item.Wait) === earliest);
  }

  /** Those that the work-item's wait names. `lanes` are its sub-group. */
  #named(index: number, lanes: readonly number[]): readonly number[] {
    const { gathering } = this.#waitOf(index) as Wait;
    const mask = this.#read(index, Item.Mask);
    if (gathering === Gathering.WorkGroup) return this.#everyone;
    if (gathering !== Gathering.Masked || mask === -1) return lanes;
    return lanes.filter((other, lane) => (mask >>> lane) & 1 || other === index);
  }

  #meets(index: number, other: number): boolean {
    const own = this.#waitOf(index) as Wait;
    const theirs = this.#waitOf(other);
    if (own.gathering !== Gathering.Masked) return own === theirs;
    const isAlike = theirs?.gathering === own.gathering && theirs.action === own.action && theirs.bits === own.bits;
    return isAlike && this.#read(index, Item.Mask) === this.#read(other, Item.Mask);
  }

  /** Those who are at the work-item's wait. The observer hears of the others that it names. */
  #gather(index: number, lanes: readonly number[]): readonly number[] {
    const wait = this.#waitOf(index) as Wait;
    const named = this.#named(index, lanes);
    const isInvited = wait.gathering !== Gathering.Masked || (this.#read(index, Item.Mask) >>> (index - lanes[0])) & 1;
    if (!isInvited) this.#observer?.uninvited(wait, index);
    return named.filter((other) => {
      const isHere = this.#meets(index, other);
      if (!isHere) this.#observer?.missed(wait, index, other, this.#waitOf(other));
      return isHere;
    });
  }

  /** No wait has all that it names. The earliest ends without the rest, those within a sub-group first. */
  #releaseStuck(): void {
    const { subGroupSize } = this.#group.grid;
    const rank = (index: number): number =>
      this.#read(index, Item.Wait) + (this.#waitOf(index)?.gathering === Gathering.WorkGroup ? this.#waits.length : 0);
    const waiting = this.#everyone.filter((index) => this.#waitOf(index));
    const index = waiting.reduce((best, other) => (rank(other) < rank(best) ? other : best));
    const first = index - (index % subGroupSize);
    this.#release(this.#gather(index, this.#everyone.slice(first, first + subGroupSize)));
  }
}
