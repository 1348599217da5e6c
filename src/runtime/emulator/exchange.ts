// Gives each work-item that takes part in a collective operation its result, from the offers in their records.
import type { Wait } from '../../back/emulator/compiled.ts';
import { Action, Gathering, Item } from '../../back/emulator/machine.ts';
import { GroupOperation } from '../../spirv/enums.generated.ts';
import type { Group } from './group.ts';
import type { Heap } from './heap.ts';

interface Combination<T> {
  combine(x: T, y: T): T;
  identity(bits: bigint): T;
}

const least = (x: bigint, y: bigint): bigint => (x < y ? x : y);
const greatest = (x: bigint, y: bigint): bigint => (x > y ? x : y);
const unsigned = (x: bigint): bigint => BigInt.asUintN(64, x);

const OF_INTEGERS: Readonly<Partial<Record<Action, Combination<bigint>>>> = {
  [Action.First]: { combine: (x) => x, identity: () => 0n },
  [Action.Add]: { combine: (x, y) => x + y, identity: () => 0n },
  [Action.Mul]: { combine: (x, y) => unsigned(x * y), identity: () => 1n },
  [Action.SMin]: { combine: least, identity: (bits) => 2n ** (bits - 1n) - 1n },
  [Action.SMax]: { combine: greatest, identity: (bits) => 2n ** (bits - 1n) },
  [Action.UMin]: { combine: (x, y) => least(unsigned(x), unsigned(y)), identity: () => -1n },
  [Action.UMax]: { combine: (x, y) => greatest(unsigned(x), unsigned(y)), identity: () => 0n },
  [Action.And]: { combine: (x, y) => x & y, identity: () => -1n },
  [Action.Or]: { combine: (x, y) => x | y, identity: () => 0n },
  [Action.Xor]: { combine: (x, y) => x ^ y, identity: () => 0n },
};

const OF_FLOATS: Readonly<Partial<Record<Action, Combination<number>>>> = {
  [Action.FAdd]: { combine: (x, y) => x + y, identity: () => 0 },
  [Action.FMul]: { combine: (x, y) => x * y, identity: () => 1 },
  [Action.FMin]: { combine: (x, y) => (x <= y || Number.isNaN(y) ? x : y), identity: () => Infinity },
  [Action.FMax]: { combine: (x, y) => (x >= y || Number.isNaN(y) ? x : y), identity: () => -Infinity },
};

/** By place among the values. */
function scan<T>(values: readonly T[], operation: GroupOperation, combine: (x: T, y: T) => T, identity: T): T[] {
  const partial = [values[0]];
  for (let place = 1; place < values.length; place++) partial.push(combine(partial[place - 1], values[place]));
  if (operation === GroupOperation.InclusiveScan) return partial;
  return operation === GroupOperation.ExclusiveScan ? [identity, ...partial] : partial.fill(partial[values.length - 1]);
}

export class Exchange {
  readonly #heap: Heap;
  readonly #group: Group;
  /** From a byte of the area to its shadow; 0 without checks. */
  readonly #shadowDistance: number;

  constructor(heap: Heap, group: Group, shadowDistance: number) {
    this.#heap = heap;
    this.#group = group;
    this.#shadowDistance = shadowDistance;
  }

  /** `members` are indices, in order. */
  perform(wait: Wait, members: readonly number[]): void {
    const { subGroupSize } = this.#group.grid;
    const first = wait.gathering === Gathering.WorkGroup ? 0 : members[0] - (members[0] % subGroupSize);
    if (wait.action === Action.Shuffle) this.#shuffle(members, first);
    else if (wait.action === Action.Match) this.#match(members, first);
    else if (wait.operation !== GroupOperation.ClusteredReduce) this.#combine(wait, members);
    else {
      const clusterOf = (index: number): number =>
        Math.floor((index - first) / (this.#read(members[0], Item.Choice) || 1));
      for (const cluster of new Set(members.map(clusterOf))) {
        this.#combine(
          wait,
          members.filter((index) => clusterOf(index) === cluster),
        );
      }
    }
  }

  #read(index: number, field: number): number {
    return this.#heap.word(this.#group.recordOf(index) + field);
  }

  #setResult(index: number, distance: number, low: number, high: number): void {
    const result = this.#group.recordOf(index) + Item.Result + distance;
    this.#heap.setWord(result, low);
    this.#heap.setWord(result + 4, high);
  }

  #pass(from: number, to: number, distance: number): void {
    this.#setResult(to, distance, this.#read(from, Item.Offer + distance), this.#read(from, Item.Offer + 4 + distance));
  }

  /** What is read from a work-item that takes no part is zero, and uninitialized. */
  #shuffle(members: readonly number[], first: number): void {
    const distance = this.#shadowDistance;
    for (const index of members) {
      const source = first + this.#read(index, Item.Choice);
      const takesPart = members[source - members[0]] === source || members.includes(source);
      if (takesPart) this.#pass(source, index, 0);
      else this.#setResult(index, 0, 0, 0);
      if (distance === 0) continue;
      if (takesPart) this.#pass(source, index, distance);
      else this.#setResult(index, distance, -1, -1);
    }
  }

  #match(members: readonly number[], first: number): void {
    for (const index of members) {
      const equals = members.filter((other) => this.#read(other, Item.Offer) === this.#read(index, Item.Offer));
      const mask = equals.reduce((bits, other) => bits | (1 << (other - first)), 0);
      this.#setResult(index, 0, mask, 0);
    }
    this.#combineShadows(members, GroupOperation.Reduce, Action.Match);
  }

  #combine({ action, operation, bits }: Wait, members: readonly number[]): void {
    const { view } = this.#heap;
    const records = members.map((index) => this.#group.recordOf(index));
    const ofFloats = OF_FLOATS[action];
    if (ofFloats) {
      const round = bits === 64 ? Number : Math.fround;
      const offers = records.map((record) => view.getFloat64(record + Item.Offer, true));
      const results = scan(offers, operation, (x, y) => round(ofFloats.combine(x, y)), ofFloats.identity(0n));
      for (const [place, record] of records.entries()) view.setFloat64(record + Item.Result, results[place], true);
    } else {
      const { combine, identity } = OF_INTEGERS[action] as Combination<bigint>;
      const offers = records.map((record) => view.getBigInt64(record + Item.Offer, true));
      const results = scan(offers, operation, combine, identity(BigInt(bits)));
      for (const [place, record] of records.entries()) view.setBigInt64(record + Item.Result, results[place], true);
    }
    this.#combineShadows(members, operation, action);
  }

  /** A ballot keeps each lane's bit apart; any other result is wholly uninitialized if an offer in it is at all. */
  #combineShadows(members: readonly number[], operation: GroupOperation, action: Action): void {
    const distance = this.#shadowDistance;
    if (distance === 0) return;
    for (const half of [0, 4]) {
      const offered = members.map((index) => {
        const [low, high] = [0, 4].map((offset) => this.#read(index, Item.Offer + distance + offset));
        return action === Action.Or ? (half ? high : low) : low | high && -1;
      });
      const masks = scan(offered, operation, (x, y) => (action === Action.First ? x : x | y), 0);
      for (const [place, index] of members.entries()) {
        this.#heap.setWord(this.#group.recordOf(index) + Item.Result + distance + half, masks[place]);
      }
    }
  }
}
