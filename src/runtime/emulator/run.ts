// One launch: binds its arguments, runs its work-groups one after another, and answers the kernel's calls of the host.
import type { CompiledKernel, Element } from '../../back/emulator/compiled.ts';
import { Address, Fault, Item, type Sweep, Use } from '../../back/emulator/machine.ts';
import { refuse } from '../../support/diagnostic.ts';
import { type EntryPoint, shownName } from '../../target/reflection.ts';
import type { BoundArgument, BufferRange } from '../driver.ts';
import type { Finding } from '../findings.ts';
import { imageBytes } from '../image-shape.ts';
import { parseValueType, storedLanes } from '../scalars.ts';
import { Area } from './area.ts';
import { Checker } from './checker.ts';
import { Exchange } from './exchange.ts';
import { type Grid, Group } from './group.ts';
import type { Block } from './heap.ts';
import { History, Manner } from './history.ts';
import { BoundImage, type ImageObserver } from './images.ts';
import type { EmulatedBuffer, EmulatedImage, Machine } from './memory.ts';
import { Region } from './regions.ts';
import { Report, type Sources } from './report.ts';
import { Scheduler } from './scheduler.ts';
import { WebAssembly } from './webassembly.ts';

const DEFAULT_STEP_LIMIT = 1e9;
/** Between looks at the clock. */
const GROUPS_IN_A_SLICE = 16;

export interface LoadedKernel {
  readonly entry: EntryPoint;
  readonly compiled: CompiledKernel;
  readonly sweep: Sweep;
  readonly sources: Sources;
  /** The program's, by slot. */
  readonly variables: ReadonlyMap<number, Region>;
  readonly checks: boolean;
  readonly followsCuda: boolean;
}

/** Thrown through the kernel to end its launch. */
class Stop {}

export class Run implements ImageObserver {
  /** By argument. */
  readonly images: BoundImage[] = [];
  /** Only code that is compiled with checks calls it. */
  readonly checker: Checker;
  readonly #machine: Machine;
  readonly #kernel: LoadedKernel;
  readonly #area: Area;
  readonly #group: Group;
  readonly #report: Report;
  readonly #regions: Region[] = [];
  /** Those that the kernel can write, and so race for. */
  readonly #written = new Set<Block>();
  /** Whether a fault has ended the launch early. */
  isStopped = false;

  constructor(machine: Machine, kernel: LoadedKernel, grid: Grid, args: readonly BoundArgument[]) {
    const { heap, regions: tags } = machine;
    const { compiled, entry, sources, checks, followsCuda } = kernel;
    const localArguments = entry.arguments.flatMap(({ kind, name }, index) => {
      const size = args[index] as number;
      return kind === 'local' ? { name, size, align: 1, element: elementOf(kernel, index) } : [];
    });
    const workItems = grid.local[0] * grid.local[1] * grid.local[2];
    const area = new Area(heap, compiled, [...compiled.locals, ...localArguments], workItems, checks);
    const group = new Group(heap, grid, area.block.base, area.stride);
    const report = new Report(entry.name, sources, group);
    this.#machine = machine;
    this.#kernel = kernel;
    this.#area = area;
    this.#group = group;
    this.#report = report;
    const regions = this.#regions;
    this.checker = new Checker({
      heap,
      group,
      kernel: compiled,
      sites: sources.sites,
      report,
      tags,
      regions,
      followsCuda,
    });
    this.#bindVariables();
    this.#bindArguments(args, area.locals.slice(compiled.locals.length));
    if (checks) this.#watchForRaces();
  }

  get findings(): Finding[] {
    return this.#report.findings;
  }

  /** Yields where it can pause. */
  *groups(): Iterable<void> {
    const { heap, options } = this.#machine;
    const { compiled, sweep, checks, entry } = this.#kernel;
    const { checker } = this;
    const group = this.#group;
    const exchange = new Exchange(heap, group, checks ? this.#area.size : 0);
    const scheduler = new Scheduler(heap, group, compiled.waits, sweep, exchange, checks ? checker : undefined);
    const stepLimit = Math.min(options.stepLimit ?? DEFAULT_STEP_LIMIT, Number.MAX_SAFE_INTEGER);
    try {
      for (let count = 0; group.advance(); count++) {
        if (checks) {
          heap.setWide(Address.StepsLeft, stepLimit);
          this.#area.forgetLocals();
          checker.startGroup();
        }
        scheduler.runGroup();
        if (checks) checker.ordering.endGroup();
        if (checks || count % GROUPS_IN_A_SLICE === 0) yield;
      }
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) {
        refuse(`kernel '${shownName(entry)}' went outside the emulator's memory; with checks on, it would say where`);
      }
      if (error instanceof RangeError)
        refuse(`kernel '${shownName(entry)}' recurses deeper than the engine's stack allows`);
      if (!(error instanceof Stop)) throw error;
      this.isStopped = true;
    } finally {
      this.#release();
    }
  }

  fault(site: number, fault: Fault): void {
    this.#report.fault(site, fault);
    if (fault !== Fault.DivisionByZero) throw new Stop();
  }

  uninitialized(site: number, use: Use, origin: number): void {
    const group = this.#group;
    this.#report.uninitialized(site, use, () => {
      if (origin < 0) return this.#kernel.sources.sites[~origin].label;
      const isExchanged = origin < group.capacity * group.stride && origin % group.stride < Item.Header;
      return isExchanged ? undefined : (this.checker.locate(group.records + origin) ?? '');
    });
  }

  outside(site: number, { region, extent }: BoundImage, writes: boolean, position: readonly number[]): void {
    this.#report.outsideImage(site, writes ? Manner.Writes : 0, region, position, extent);
  }

  read(site: number, image: BoundImage, texel: number): void {
    this.#accessTexel(site, image, texel, 0);
  }

  wrote(site: number, image: BoundImage, texel: number, isChanged: boolean): void {
    const { heap } = this.#machine;
    const shadow = this.#group.recordOf(this.#group.running) + Item.Texel + this.#area.size;
    if (image.texels.lanes.some((lane) => heap.word(shadow + 4 * lane)))
      this.#report.uninitialized(site, Use.Store, () => '');
    this.#accessTexel(site, image, texel, Manner.Writes | (isChanged ? 0 : Manner.Idle));
  }

  #accessTexel(site: number, { region, texels: { texelBytes } }: BoundImage, texel: number, manner: number): void {
    const address = region.base + texel * texelBytes;
    if (region.history) this.checker.races.access(region, region.history, site, address, texelBytes, manner);
  }

  #setPointer(address: number, region: Region): void {
    const { heap } = this.#machine;
    heap.setWord(address, region.base);
    heap.setWord(address + 4, this.#kernel.checks ? region.highWord : 0);
    this.#regions.push(region);
  }

  #bindVariables(): void {
    const { compiled, variables } = this.#kernel;
    const { privates, locals } = this.#area;
    const bind = (slot: number, region: Region): void => this.#setPointer(Address.Variables + 8 * slot, region);
    for (const region of [...privates, ...locals]) this.#machine.regions.add(region);
    for (const [index, { slot }] of compiled.privates.entries()) bind(slot, privates[index]);
    for (const [index, { slot }] of compiled.locals.entries()) bind(slot, locals[index]);
    for (const [slot, region] of variables) bind(slot, region);
    for (const { block, isReadOnly } of [...locals, ...variables.values()]) if (!isReadOnly) this.#written.add(block);
  }

  #bindArguments(args: readonly BoundArgument[], locals: Region[]): void {
    const { heap } = this.#machine;
    const kernel = this.#kernel;
    kernel.entry.arguments.forEach(({ kind, name, image }, index) => {
      const { offset, isConstant, isOnlyRead } = kernel.compiled.arguments[index];
      const [argument, address] = [args[index], Address.Arguments + offset];
      if (kind === 'value') heap.bytes.set(argument as Uint8Array, address);
      else if (kind === 'local') this.#setPointer(address, locals.shift() as Region);
      else if (kind === 'sampler' || argument === null) heap.setWide(address, Number(argument));
      else if (kind === 'buffer') {
        const { buffer, offset: start, size } = argument as BufferRange<EmulatedBuffer>;
        const view = { base: buffer.block.base + start, size };
        const region = new Region(kind, name, view, buffer.block, elementOf(kernel, index), isConstant);
        this.#setPointer(address, buffer.tagged(region));
        if (!isOnlyRead) this.#written.add(buffer.block);
      } else {
        const { block, shape } = argument as EmulatedImage;
        const element = { size: imageBytes({ ...shape, width: 1, height: 1, depth: 1, layers: 1 }), padding: [] };
        const region = new Region('image', name, block, block, element);
        this.images[index] = new BoundImage(heap, region, shape, kernel.checks ? this : undefined);
        this.#regions.push(region);
        heap.setWide(address, index);
        if (image?.access !== 'read') this.#written.add(block);
      }
    });
  }

  #watchForRaces(): void {
    const histories = new Map<Block, History>();
    for (const region of this.#regions.filter(({ block }) => this.#written.has(block))) {
      region.history = histories.get(region.block) ?? new History(region.block, region.kind === 'local');
      histories.set(region.block, region.history);
    }
  }

  #release(): void {
    const { heap, regions } = this.#machine;
    const { privates, locals, block } = this.#area;
    for (const region of this.#regions) region.history = undefined;
    for (const region of [...privates, ...locals]) regions.remove(region);
    heap.release(block);
  }
}

/** The declared type is what the source indexes; for a struct only the code knows its size. */
function elementOf({ entry, compiled }: LoadedKernel, index: number): Element | undefined {
  const type = parseValueType(entry.arguments[index].type);
  if (!type) return compiled.arguments[index].element;
  const [used, size] = [type.lanes, storedLanes(type)].map((lanes) => lanes * type.scalar.bytes);
  return { size, padding: Array.from({ length: size - used }, (_, byte) => used + byte) };
}
