// Which earlier accesses happen before what a work-item does now.
//
// Work-items run one at a time, so one clock serves all; it ticks wherever they synchronize. Barriers are followed
// exactly. For atomics, exact vector clocks would grow with the launch, so a work-item has a *horizon* instead: the time
// of the latest release that it has seen. An earlier access is ordered if it is older than that, and if its own work-item
// has published it with a release. That can miss a race, but never reports one that is none.
import { AtomicEffect } from '../../back/emulator/machine.ts';
import { MemorySemantics, Scope } from '../../spirv/enums.generated.ts';
import type { Group } from './group.ts';

const BOTH = MemorySemantics.AcquireRelease | MemorySemantics.SequentiallyConsistent;
const ACQUIRES = MemorySemantics.Acquire | BOTH;
const RELEASES = MemorySemantics.Release | BOTH;
/** What older work-items did counts as published. */
const REMEMBERED = 1 << 16;

/** By index, or by address. The first is for the work-group and the second for the device. */
type ByScope<T> = readonly [T, T];

export class Ordering {
  now = 1;
  readonly #group: Group;
  /** CUDA's fences pair with plain atomic reads. */
  readonly #acquiresFreely: boolean;
  #groupStart = 0;
  /** When the group last met at a barrier for global memory, and at one for local memory. */
  #globalBarrier = 0;
  #localBarrier = 0;
  /** By index, then lane: what that lane did before this time is ordered by sub-group barriers. */
  #seenInSubGroup: Int32Array | undefined;
  /** Whether there has been any release, without which the rest of the fields are zero. */
  #hasReleases = false;
  /** By serial: what the work-item did before this time, it or another has released. */
  #published = new Int32Array(0);
  #publishedForGroup = 0;
  readonly #fenced: ByScope<Int32Array>;
  readonly #horizons: ByScope<Int32Array>;
  /** What becomes the horizon at the next acquire. */
  readonly #sighted: ByScope<Int32Array>;
  readonly #releasedAt: ByScope<Map<number, number>> = [new Map(), new Map()];

  constructor(group: Group, acquiresFreely: boolean) {
    const times = (): ByScope<Int32Array> => [new Int32Array(group.capacity), new Int32Array(group.capacity)];
    this.#group = group;
    this.#acquiresFreely = acquiresFreely;
    this.#fenced = times();
    this.#horizons = times();
    this.#sighted = times();
  }

  /** Whether what was done at that time is ordered for all of the group. Local memory starts anew with each group. */
  isBehindBarrier(time: number, isLocal: boolean): boolean {
    return isLocal ? time < this.#localBarrier : time >= this.#groupStart && time < this.#globalBarrier;
  }

  /** Requires another work-item than the one at `index`. */
  isBefore(serial: number, time: number, index: number, isLocal: boolean): boolean {
    if (this.isBehindBarrier(time, isLocal)) return true;
    const { firstSerial, capacity, grid } = this.#group;
    const other = (serial - firstSerial) | 0;
    const isInGroup = other >= 0 && other < capacity;
    const lane = other - (index - (index % grid.subGroupSize));
    const seen = isInGroup && lane >= 0 && lane < grid.subGroupSize && this.#seenInSubGroup;
    if (seen && time < seen[index * grid.subGroupSize + lane]) return true;
    if (time >= this.#horizons[isInGroup ? 0 : 1][index]) return false;
    return capacity - other >= REMEMBERED || time < this.#published[serial & (REMEMBERED - 1)];
  }

  hasFenced(index: number): boolean {
    return this.#fenced[0][index] > 0;
  }

  endGroup(): void {
    const { firstSerial, capacity } = this.#group;
    if (!this.#hasReleases) return;
    for (let index = 0; index < capacity; index++) {
      this.#publish(index, this.#publishedForGroup);
      this.#published[(firstSerial + capacity + index) & (REMEMBERED - 1)] = 0;
    }
    for (const times of [...this.#fenced, ...this.#horizons, ...this.#sighted]) times.fill(0);
    this.#publishedForGroup = 0;
    this.#releasedAt[0].clear();
  }

  startGroup(): void {
    this.#groupStart = this.#globalBarrier = this.#localBarrier = ++this.now;
  }

  groupBarrier(members: readonly number[], semantics: number): void {
    this.now++;
    if (semantics & MemorySemantics.WorkgroupMemory) this.#localBarrier = this.now;
    if (semantics & (MemorySemantics.CrossWorkgroupMemory | MemorySemantics.ImageMemory))
      this.#globalBarrier = this.now;
    this.#share(members);
  }

  subGroupBarrier(members: readonly number[]): void {
    const { capacity, grid } = this.#group;
    const width = grid.subGroupSize;
    const seen = this.#seenInSubGroup ?? new Int32Array(capacity * width);
    const joined = new Int32Array(width);
    this.#seenInSubGroup = seen;
    this.now++;
    for (const index of members.length < width ? members : []) {
      for (let lane = 0; lane < width; lane++) joined[lane] = Math.max(joined[lane], seen[index * width + lane]);
    }
    for (const index of members) joined[index % width] = this.now;
    for (const index of members) seen.set(joined, index * width);
    this.#share(members);
  }

  fence(index: number, scope: Scope, semantics: number): void {
    if (scope === Scope.Invocation) return;
    if (semantics & ACQUIRES) this.#acquire(index);
    if (!(semantics & RELEASES)) return;
    const width = this.#group.grid.subGroupSize;
    if (!this.#hasReleases) this.#published = new Int32Array(REMEMBERED);
    this.#hasReleases = true;
    this.#fenced[0][index] = ++this.now;
    if (scope <= Scope.Device) this.#fenced[1][index] = this.now;
    this.#publish(index, this.now);
    this.#publishedForGroup = this.#globalBarrier;
    this.#seenInSubGroup?.subarray(index * width, (index + 1) * width).forEach((time, lane) => {
      this.#publish(index - (index % width) + lane, time);
    });
  }

  /** OpenCL 1's atomics name no order, so an update always acquires. A load must say so, or a fence must follow it. */
  atomic(index: number, address: number, effect: number, scope: Scope, semantics: number): void {
    if (effect & AtomicEffect.Writes && semantics & RELEASES) this.fence(index, scope, MemorySemantics.Release);
    if (!this.#hasReleases) return;
    for (const level of [0, 1]) {
      const released = this.#releasedAt[level].get(address) ?? 0;
      const own = this.#fenced[level][index];
      if (effect & AtomicEffect.Reads) this.#sighted[level][index] = Math.max(this.#sighted[level][index], released);
      if (effect & AtomicEffect.Writes && own > released) this.#releasedAt[level].set(address, own);
    }
    if (effect & AtomicEffect.Writes || semantics & ACQUIRES || this.#acquiresFreely) this.#acquire(index);
  }

  #acquire(index: number): void {
    for (const level of [0, 1]) this.#horizons[level][index] = this.#sighted[level][index];
  }

  #publish(index: number, time: number): void {
    const slot = (this.#group.firstSerial + index) & (REMEMBERED - 1);
    this.#published[slot] = Math.max(this.#published[slot], time);
  }

  /** After a barrier each knows what any knew, and an atomic of one passes on the releases of all. */
  #share(members: readonly number[]): void {
    if (!this.#hasReleases) return;
    for (const times of [...this.#fenced, ...this.#sighted]) {
      const latest = members.reduce((most, index) => Math.max(most, times[index]), 0);
      for (const index of members) times[index] = latest;
    }
    for (const index of members) this.#acquire(index);
  }
}
