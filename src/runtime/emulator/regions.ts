// What a pointer may point into: a buffer or a view of one, a variable, or an argument's local memory.
import type { Element } from '../../back/emulator/compiled.ts';
import { EXCESS_BITS, TAG_BITS, TAGGED } from '../../back/emulator/machine.ts';
import type { Block } from './heap.ts';
import type { History } from './history.ts';

export type RegionKind = 'buffer' | 'image' | 'variable' | 'local' | 'private';

export class Region {
  readonly kind: RegionKind;
  /** Empty if the IR has none. */
  readonly name: string;
  /** For private memory, from the start of the work-item's record. */
  readonly base: number;
  readonly size: number;
  /** The whole of the memory that it is a view of. */
  readonly block: Block;
  readonly element: Element | undefined;
  readonly isReadOnly: boolean;
  /** 0 for none: its pointers are then known by their addresses. */
  tag = 0;
  /** Set for a launch in which it may be raced for. */
  history: History | undefined = undefined;

  constructor(kind: RegionKind, name: string, view: Block, block: Block, element?: Element, isReadOnly = false) {
    this.kind = kind;
    this.name = name;
    this.base = view.base;
    this.size = view.size;
    this.block = block;
    this.element = element;
    this.isReadOnly = isReadOnly;
  }

  /** Of the pointer to its start. */
  get highWord(): number {
    return this.tag && TAGGED + (this.tag << EXCESS_BITS);
  }
}

/** A device's tags. A kernel may leave a pointer in a buffer, so a tag lasts as long as its memory does. */
export class Regions {
  readonly byTag: (Region | undefined)[] = [undefined];
  /** All buffers and program variables, for a pointer that has lost its tag. */
  readonly blocks = new Set<Block>();
  #next = 1;
  #count = 0;

  /** Tags are given in turn, so that one whose memory is freed stays unused for long. */
  add(region: Region): Region {
    const following = (tag: number): number => (tag % (2 ** TAG_BITS - 2)) + 1;
    if (this.#count === 2 ** TAG_BITS - 2) return region;
    while (this.byTag[this.#next]) this.#next = following(this.#next);
    region.tag = this.#next;
    this.byTag[region.tag] = region;
    this.#next = following(this.#next);
    this.#count++;
    return region;
  }

  remove({ tag }: Region): void {
    if (tag > 0) this.#count--;
    this.byTag[tag] = undefined;
  }
}
