// Puts a launch's findings into words, each once.
import type { Site, Wait } from '../../back/emulator/compiled.ts';
import { Action, Address, Fault, Gathering, Use } from '../../back/emulator/machine.ts';
import type { Finding, FindingPlace, SourcePlace, WorkItem } from '../findings.ts';
import type { Group } from './group.ts';
import { Manner } from './history.ts';
import type { Access } from './races.ts';
import type { Region } from './regions.ts';

/** More than anyone reads. */
const MOST_FINDINGS = 100;

export interface Sources {
  readonly sites: readonly Site[];
  placeOf(site: Site): SourcePlace;
}

/** A place before it is looked up. */
interface Mention {
  readonly site: number;
  readonly serial: number;
  readonly note?: string;
}

type Content = Pick<Finding, 'message' | 'variable' | 'index'>;

const FAULTS: Readonly<Record<Fault, readonly [Finding['kind'], string]>> = {
  [Fault.Trap]: ['trap', 'traps'],
  [Fault.Assertion]: ['assertion', 'fails an assertion'],
  [Fault.Unreachable]: [
    'trap',
    'reaches code that cannot be reached, such as the end of a function without its return',
  ],
  [Fault.StackOverflow]: ['stack-overflow', 'overflows its stack; the recursion may be endless'],
  [Fault.DivisionByZero]: ['division-by-zero', 'divides by zero'],
  [Fault.StepLimit]: [
    'step-limit',
    'is in a loop that seems endless, since its work-group has reached the step limit; if it does end, raise the limit',
  ],
};

const USES: Readonly<Record<Use, string>> = {
  [Use.Branch]: 'branches on',
  [Use.Address]: 'computes an address from',
  [Use.Store]: 'stores to global memory',
};

const NOUNS: Readonly<Record<Region['kind'], string>> = {
  buffer: 'a buffer',
  image: 'an image',
  variable: 'a variable',
  local: 'local memory',
  private: 'a private variable',
};

function verbOf(manner: number): string {
  if (manner & Manner.Atomic && manner & Manner.Writes) return 'atomically updates';
  return manner & Manner.Writes ? 'writes' : 'reads';
}

function tuple(ids: readonly number[]): string {
  return ids.length === 1 ? String(ids[0]) : `(${ids.join(', ')})`;
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Where nothing says what a buffer holds, it is taken to hold what is accessed. */
function elementAt({ name, kind, element, size }: Region, offset: number, accessSize: number): Content {
  const elementSize = element?.size || accessSize;
  const index = Math.floor(offset / elementSize);
  const isWhole = kind !== 'buffer' && size === elementSize && index === 0;
  const named = isWhole ? `'${name}'` : `'${name}[${index}]'`;
  const message = name ? named : isWhole ? NOUNS[kind] : `element ${index} of ${NOUNS[kind]}`;
  return { message, index, ...(name && { variable: name }) };
}

export class Report {
  readonly #kernel: string;
  readonly #sources: Sources;
  readonly #group: Group;
  readonly #findings = new Map<string, Finding>();
  /** By kind: the sites, or pairs of them, that have been reported. A faulty access may be made millions of times. */
  readonly #seen = new Map<Finding['kind'], Set<number>>();

  constructor(kernel: string, sources: Sources, group: Group) {
    this.#kernel = kernel;
    this.#sources = sources;
    this.#group = group;
  }

  /** A read that wins a race finds its memory uninitialized, and the race is then the one to mend. */
  get findings(): Finding[] {
    const all = [...this.#findings.values()];
    const raced = all.filter(({ kind }) => kind === 'race').map(({ variable }) => variable);
    return all.filter(({ kind, variable }) => kind !== 'uninitialized' || !variable || !raced.includes(variable));
  }

  outOfBounds(site: number, manner: number, region: Region, offset: number, size: number): void {
    this.#addHere('out-of-bounds', site, (who) => {
      const element = elementAt(region, offset, size);
      const elementSize = region.element?.size || size;
      const isEven = region.size % elementSize === 0;
      const extent = isEven ? counted(region.size / elementSize, 'element') : counted(region.size, 'byte');
      const where = offset < 0 ? 'before the start' : 'past the end';
      return {
        ...element,
        message: `out of bounds: ${who} ${verbOf(manner)} ${element.message}, ${where} of its ${extent}`,
      };
    });
  }

  outsideRow(site: number, variable: string | undefined, index: number, length: number): void {
    const array = `an array of ${counted(length, 'element')}${variable ? ` within '${variable}'` : ''}`;
    this.#addHere('out-of-bounds', site, (who) => ({
      message: `out of bounds: ${who} uses index ${index} in ${array}`,
      index,
      ...(variable && { variable }),
    }));
  }

  outsideImage(
    site: number,
    manner: number,
    { name }: Region,
    position: readonly number[],
    extent: readonly number[],
  ): void {
    this.#addHere('out-of-bounds', site, (who) => ({
      variable: name,
      message: `out of bounds: ${who} ${verbOf(manner)} '${name}' at ${tuple(position)}, and the image is ${extent.join('×')}`,
    }));
  }

  /** The address is undefined for memory that has been freed. */
  strayPointer(site: number, manner: number, address: number | undefined): void {
    const isNull = address !== undefined && Math.abs(address) < Address.Heap;
    const pointer = isNull
      ? 'a null pointer'
      : address === undefined
        ? 'a pointer to no live memory'
        : 'a wild pointer';
    this.#addHere(isNull ? 'null-pointer' : 'out-of-bounds', site, (who) => ({
      message: `${who} ${verbOf(manner)} through ${pointer}${isNull && address ? `, at byte ${address}` : ''}`,
    }));
  }

  constantWrite(site: number, region: Region, offset: number, size: number): void {
    this.#addHere('constant-write', site, (who) => {
      const element = elementAt(region, offset, size);
      return { ...element, message: `${who} writes ${element.message}, which is constant memory` };
    });
  }

  misaligned(site: number, manner: number, region: Region, offset: number, size: number, align: number): void {
    this.#addHere('misaligned', site, (who) => {
      const element = elementAt(region, offset, size);
      const cause = `at byte ${offset}, as a value that needs an address divisible by ${align}`;
      return { ...element, message: `misaligned access: ${who} ${verbOf(manner)} ${element.message}, ${cause}` };
    });
  }

  race(region: Region, offset: number, earlier: Access, later: Access): void {
    if (!this.#isNew('race', earlier.site * this.#sources.sites.length + later.site)) return;
    const element = elementAt(region, offset, 4);
    const [first, second] = [earlier, later].map(({ serial }) => this.#name(serial));
    const isScoped = earlier.manner & later.manner & Manner.Atomic;
    const cause = isScoped ? 'an atomic for one work-group does not order them' : 'nothing orders the two';
    const clash = `${second} ${verbOf(later.manner)} ${element.message}, which ${first} ${verbOf(earlier.manner)}`;
    this.#add('race', { ...element, message: `data race: ${clash}, and ${cause}` }, [
      later,
      { ...earlier, note: `${first} ${verbOf(earlier.manner)} it here` },
    ]);
  }

  /** The source is the memory that the value was loaded from, the name of its variable, or else another work-item. */
  uninitialized(site: number, use: Use, sourceOf: () => readonly [Region, number] | string | undefined): void {
    this.#addHere('uninitialized', site, (who) => {
      const source = sourceOf();
      const start = `${who} ${USES[use]} an uninitialized value`;
      if (source === undefined) return { message: `${start}, from a lane that had none or took no part` };
      if (source === '') return { message: start };
      // Such a name is a header's own.
      if ((typeof source === 'string' ? source : source[0].name).startsWith('__')) {
        return { message: `${start}, from a built-in function such as a shuffle from a lane that takes no part` };
      }
      if (typeof source !== 'string') {
        const element = elementAt(...source, 4);
        return { ...element, message: `${start}, from ${element.message}` };
      }
      const [, variable, index] = /^([^[]*)(?:\[(\d+)\]$)?/.exec(source) as RegExpExecArray;
      return { message: `${start}, from '${source}'`, variable, ...(index && { index: Number(index) }) };
    });
  }

  fault(site: number, fault: Fault): void {
    const [kind, deed] = FAULTS[fault];
    const { label } = this.#sources.sites[site];
    this.#addHere(kind, site, (who) => ({ message: `${who} ${deed}${label && `: ${label}`}` }));
  }

  divergence(wait: Wait, waiting: number, absent: number, elsewhere: Wait | undefined): void {
    if (!this.#isNew('divergence', wait.site)) return;
    const [serial, other] = [waiting, absent].map((index) => this.#group.firstSerial + index);
    const what = wait.action === Action.OrderMemory ? 'barrier' : 'operation';
    const whom = ['its work-group', 'its sub-group', 'the lanes in its mask'][wait.gathering - Gathering.WorkGroup];
    const isSamePlace = elsewhere === wait;
    const absence = isSamePlace ? 'has another mask' : elsewhere ? 'waits elsewhere' : 'has ended without reaching it';
    const message = `divergent ${what}: ${this.#name(serial)} waits here for all ${whom}, but ${this.#name(other)} ${absence}`;
    const there =
      elsewhere && !isSamePlace
        ? [{ site: elsewhere.site, serial: other, note: `${this.#name(other)} waits here` }]
        : [];
    this.#add('divergence', { message }, [{ site: wait.site, serial }, ...there]);
  }

  uninvited({ site }: Wait, index: number): void {
    if (!this.#isNew('divergence', site)) return;
    const serial = this.#group.firstSerial + index;
    const message = `${this.#name(serial)} takes part in a warp operation whose mask does not name its lane`;
    this.#add('divergence', { message }, [{ site, serial }]);
  }

  /** With its group, where there are several. */
  #name(serial: number): string {
    const { global, local, group }: WorkItem = this.#group.workItemOf(serial);
    const { grid } = this.#group;
    const isOneGroup = grid.global.every((size, axis) => size <= grid.local[axis]);
    return `work-item ${tuple(global)}${isOneGroup ? '' : ` (local ${local.join(',')} in group ${group.join(',')})`}`;
  }

  #isNew(kind: Finding['kind'], key: number): boolean {
    const seen = this.#seen.get(kind) ?? new Set();
    if (seen.has(key)) return false;
    this.#seen.set(kind, seen.add(key));
    return this.#findings.size < MOST_FINDINGS;
  }

  /** For what the running work-item does. */
  #addHere(kind: Finding['kind'], site: number, contentFor: (who: string) => Content): void {
    if (!this.#isNew(kind, site)) return;
    const serial = this.#group.firstSerial + this.#group.running;
    this.#add(kind, contentFor(this.#name(serial)), [{ site, serial }]);
  }

  /** One line may have many sites, since it may be inlined, unrolled, or split into lanes. */
  #add(kind: Finding['kind'], content: Content, mentions: readonly Mention[]): void {
    const places = mentions.map(
      ({ site, serial, note }): FindingPlace => ({
        ...this.#sources.placeOf(this.#sources.sites[site]),
        workItem: this.#group.workItemOf(serial),
        ...(note && { note }),
      }),
    );
    const lines = places.map(({ file, line }) => `${file}:${line}`).sort();
    const key = JSON.stringify([kind, content.variable, lines]);
    if (!this.#findings.has(key)) this.#findings.set(key, { kind, kernel: this.#kernel, ...content, places });
  }
}
