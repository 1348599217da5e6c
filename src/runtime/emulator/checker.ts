// The host's side of the checks, for one launch: it sees each access and each wait, and tells `Report` what is wrong.
import type { CompiledKernel, Site, Wait } from '../../back/emulator/compiled.ts';
import { Address, AtomicEffect, EXCESS_BITS, Gathering, TAG_BITS, TAGGED } from '../../back/emulator/machine.ts';
import { MemorySemantics, Scope } from '../../spirv/enums.generated.ts';
import { DepthFirstWalk } from '../../support/graph.ts';
import type { Group } from './group.ts';
import type { Heap } from './heap.ts';
import { Manner } from './history.ts';
import { Ordering } from './ordering.ts';
import { type Access, RaceDetector, type RaceListener } from './races.ts';
import { Region, type Regions } from './regions.ts';
import type { Report } from './report.ts';
import type { SchedulingObserver } from './scheduler.ts';

const EXCESS_MASK = (1 << EXCESS_BITS) - 1;
const HALF_EXCESS = 1 << (EXCESS_BITS - 1);
/** An address without a tag that is this near to a region has most likely strayed from it. */
const NEAR = 4096;

/** Where a pointer points. Only one without a tag has its address here. */
interface Target {
  readonly region: Region | undefined;
  readonly offset: number;
  readonly address?: number;
}

export interface Checked {
  readonly heap: Heap;
  readonly group: Group;
  readonly kernel: CompiledKernel;
  readonly sites: readonly Site[];
  readonly report: Report;
  readonly tags: Regions;
  /** Those that the kernel names. */
  readonly regions: readonly Region[];
  readonly followsCuda: boolean;
}

export class Checker implements RaceListener, SchedulingObserver {
  readonly ordering: Ordering;
  readonly races: RaceDetector;
  readonly #launch: Checked;
  readonly #heap: Heap;
  readonly #byTag: readonly (Region | undefined)[];
  /** By index: the site of the work-item's last store to memory that others see. */
  readonly #lastStores: Int32Array;
  readonly #reachable = new Map<number, ReadonlySet<number>>();

  constructor(launch: Checked) {
    this.ordering = new Ordering(launch.group, launch.followsCuda);
    this.races = new RaceDetector(launch.group, this.ordering, this);
    this.#launch = launch;
    this.#heap = launch.heap;
    this.#byTag = launch.tags.byTag;
    this.#lastStores = new Int32Array(launch.group.capacity);
  }

  startGroup(): void {
    this.ordering.startGroup();
    this.#lastStores.fill(-1);
  }

  load(site: number, high: number, low: number, size: number, align: number, isVolatile: number): number {
    const region = this.#regionFor(site, high, low, size, align, 0);
    if (!region?.history) return region ? low : Address.Refused;
    this.races.access(region, region.history, site, low >>> 0, size, isVolatile ? Manner.Atomic : 0);
    if (isVolatile) this.#synchronize(low, AtomicEffect.Reads, Scope.Device, MemorySemantics.Acquire);
    return low;
  }

  /** Older code signals with a fence and then a volatile store. Without the fence such a store is as any other. */
  store(site: number, high: number, low: number, size: number, align: number, isVolatile: number): number {
    const region = this.#regionFor(site, high, low, size, align, Manner.Writes);
    if (!region?.history) return region ? low : Address.Refused;
    const index = this.#launch.group.running;
    const isSignal = isVolatile !== 0 && this.ordering.hasFenced(index);
    this.#lastStores[index] = site;
    const manner =
      Manner.Writes | (isSignal ? Manner.Atomic : 0) | (this.#changesNothing(low >>> 0, size) ? Manner.Idle : 0);
    this.races.access(region, region.history, site, low >>> 0, size, manner);
    if (isSignal) this.#synchronize(low, AtomicEffect.Writes, Scope.Device, MemorySemantics.Relaxed);
    return low;
  }

  atomic(site: number, high: number, low: number, size: number, effect: number, scope: Scope, order: number): number {
    const writes =
      effect & AtomicEffect.Writes ? Manner.Writes | (effect & AtomicEffect.Reads ? Manner.Observes : 0) : 0;
    const manner = writes | Manner.Atomic | (scope > Scope.Device && scope !== Scope.QueueFamily ? Manner.Scoped : 0);
    const region = this.#regionFor(site, high, low, size, size, manner);
    if (!region?.history) return region ? low : Address.Refused;
    // What it acquires comes before the access, and the access before what it releases.
    if (effect & AtomicEffect.Reads)
      this.#synchronize(low, AtomicEffect.Reads, scope, writes ? MemorySemantics.Acquire : order);
    this.races.access(region, region.history, site, low >>> 0, size, manner);
    if (writes) this.#synchronize(low, AtomicEffect.Writes, scope, order);
    return low;
  }

  subscript(site: number, high: number, low: number, index: number, length: number): void {
    this.#launch.report.outsideRow(site, this.#targetOf(high, low >>> 0).region?.name, index, length);
  }

  fence(scope: Scope, semantics: number): void {
    this.ordering.fence(this.#launch.group.running, scope, semantics);
  }

  raced(region: Region, address: number, earlier: Access, later: Access): void {
    this.#launch.report.race(region, address - region.base, earlier, later);
  }

  ordered({ gathering }: Wait, members: readonly number[], semantics: number): void {
    if (gathering === Gathering.WorkGroup) this.ordering.groupBarrier(members, semantics);
    else this.ordering.subGroupBarrier(members);
  }

  /** CUDA does not wait for a thread that has exited. But one that first did what follows the wait went around it. */
  missed(wait: Wait, waiting: number, absent: number, elsewhere: Wait | undefined): void {
    const { followsCuda, sites, report } = this.#launch;
    const [from, to] = [sites[wait.site].block, sites[this.#lastStores[absent]]?.block ?? -1];
    const wentAround = (): boolean => to >= 0 && this.#reaches(from, to) && !this.#reaches(to, from);
    if (elsewhere || !followsCuda || wentAround()) report.divergence(wait, waiting, absent, elsewhere);
  }

  uninvited(wait: Wait, index: number): void {
    this.#launch.report.uninvited(wait, index);
  }

  /** The region at an address, with the offset in it; or else the nearest that is near. */
  locate(address: number, record = this.#heap.word(Address.Item) >>> 0): [Region, number] | undefined {
    const { regions, tags } = this.#launch;
    let nearest: [Region, number] | undefined;
    let least = NEAR;
    for (const region of regions) {
      const offset = address - region.base - (region.kind === 'private' ? record : 0);
      const distance = offset < 0 ? -2 * offset : offset - region.size + 1;
      if (distance <= 0) return [region, offset];
      if (distance < least) [nearest, least] = [[region, offset], distance];
    }
    for (const block of tags.blocks) {
      const isPassed = regions.some((region) => region.block === block);
      const offset = address - block.base;
      if (offset >= 0 && offset < block.size && !isPassed) return [new Region('buffer', '', block, block), offset];
    }
    return nearest;
  }

  #changesNothing(address: number, size: number): boolean {
    const { bytes } = this.#heap;
    let same = 0;
    while (same < size && bytes[address + same] === bytes[Address.Stored + same]) same++;
    return same === size;
  }

  #synchronize(address: number, effect: AtomicEffect, scope: Scope, semantics: number): void {
    this.ordering.atomic(this.#launch.group.running, address, effect, scope, semantics);
  }

  /** Gives nothing if the access must not be made. */
  #regionFor(site: number, high: number, low: number, size: number, align: number, manner: number): Region | undefined {
    const tag = (high - TAGGED) >>> EXCESS_BITS;
    const region = tag < this.#byTag.length ? this.#byTag[tag] : undefined;
    if (
      region &&
      ((high & EXCESS_MASK) | (low & (align - 1))) === 0 &&
      !(region.isReadOnly && manner & Manner.Writes)
    ) {
      const offset = (low - region.base - (region.kind === 'private' ? this.#heap.word(Address.Item) : 0)) >>> 0;
      if (offset + size <= region.size) return region;
    }
    return this.#examine(site, high, low >>> 0, size, align, manner);
  }

  #targetOf(high: number, low: number): Target {
    const tag = (high - TAGGED + HALF_EXCESS) >> EXCESS_BITS;
    if (tag <= 0 || tag >= 2 ** TAG_BITS) {
      const address = low + 2 ** 32 * high;
      const [region, offset = 0] = this.locate(address) ?? [];
      return { region, offset, address };
    }
    const region = this.#byTag[tag];
    const record = region?.kind === 'private' ? this.#heap.word(Address.Item) >>> 0 : 0;
    const address = low + 2 ** 32 * (high - TAGGED - (tag << EXCESS_BITS));
    return { region, offset: address - record - (region?.base ?? 0) };
  }

  #examine(site: number, high: number, low: number, size: number, align: number, manner: number): Region | undefined {
    const { report } = this.#launch;
    const { region, offset, address } = this.#targetOf(high, low);
    const isInside = region && offset >= 0 && offset + size <= region.size;
    const isForbidden = region?.isReadOnly && manner & Manner.Writes;
    if (!region) report.strayPointer(site, manner, address);
    else if (!isInside) report.outOfBounds(site, manner, region, offset, size);
    else if (isForbidden) report.constantWrite(site, region, offset, size);
    else if (low % align !== 0) report.misaligned(site, manner, region, offset, size, align);
    if (isInside && !isForbidden) return region;
    this.#heap.bytes.fill(0, Address.Refused, Address.ShadowSink);
    return undefined;
  }

  #reaches(from: number, to: number): boolean {
    const { flow } = this.#launch.kernel;
    // A walk starts at node 0, which no edge leads to.
    const reached =
      this.#reachable.get(from) ?? new Set(new DepthFirstWalk(flow.with(0, flow[from])).preorder.slice(1));
    this.#reachable.set(from, reached);
    return reached.has(to);
  }
}
