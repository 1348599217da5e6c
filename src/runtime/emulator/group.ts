// The work-group that is running: its place in the launch, and the records of its work-items.
import { Address, Item } from '../../back/emulator/machine.ts';
import type { Triple } from '../../target/reflection.ts';
import type { WorkItem } from '../findings.ts';
import type { Heap } from './heap.ts';

export interface Grid {
  readonly dimensions: number;
  readonly global: Triple;
  readonly local: Triple;
  readonly offset: Triple;
  readonly subGroupSize: number;
}

const AXES = [0, 1, 2];

/** The ids of the nth in a box, with the first axis running fastest. */
function idsOf(place: number, [width, height]: readonly number[]): number[] {
  return [place % width, Math.floor(place / width) % height, Math.floor(place / (width * height))];
}

/**
 * An *index* is a work-item's place in its group. A *serial* is its place in the launch, from 1, as if every group were
 * whole.
 */
export class Group {
  readonly grid: Grid;
  /** The work-items of a whole group. */
  readonly capacity: number;
  /** The address of the first record, and the distance to the next. */
  readonly records: number;
  readonly stride: number;
  /** How many work-items this one has. */
  size = 0;
  firstSerial = 1;
  readonly #heap: Heap;
  readonly #counts: readonly number[];
  readonly #id = [0, 0, 0];
  readonly #shape = [0, 0, 0];
  #isFirst = true;

  constructor(heap: Heap, grid: Grid, records: number, stride: number) {
    const { global, local, offset } = grid;
    this.grid = grid;
    this.capacity = local[0] * local[1] * local[2];
    this.records = records;
    this.stride = stride;
    this.#heap = heap;
    this.#counts = AXES.map((axis) => Math.ceil(global[axis] / local[axis]));
    for (const axis of AXES) {
      heap.setWide(Address.GlobalSize + 8 * axis, global[axis]);
      heap.setWide(Address.GlobalOffset + 8 * axis, offset[axis]);
      heap.setWide(Address.EnqueuedSize + 8 * axis, local[axis]);
      heap.setWide(Address.GroupCount + 8 * axis, this.#counts[axis]);
    }
    heap.setWord(Address.Dimensions, grid.dimensions);
    heap.setWord(Address.SubGroupSize, grid.subGroupSize);
  }

  /** Becomes the next group of the launch, if there is one. */
  advance(): boolean {
    const id = this.#id;
    let last = 2;
    if (!this.#isFirst) {
      for (last = 0; last < 3 && ++id[last] === this.#counts[last]; last++) id[last] = 0;
      if (last === 3) return false;
      this.firstSerial = (this.firstSerial + this.capacity) | 0;
    }
    this.#isFirst = false;
    let isReshaped = false;
    for (let axis = 0; axis <= last; axis++) isReshaped = this.#place(axis) || isReshaped;
    if (isReshaped) this.#writeRecords();
    return true;
  }

  recordOf(index: number): number {
    return this.records + index * this.stride;
  }

  /** The index of the work-item that is running. */
  get running(): number {
    const heap = this.#heap;
    return heap.word(heap.word(Address.Item) + Item.Index);
  }

  workItemOf(serial: number): WorkItem {
    const { dimensions, local, offset } = this.grid;
    const place = (serial - 1) >>> 0;
    const group = idsOf(Math.floor(place / this.capacity), this.#counts);
    const ids = idsOf(
      place % this.capacity,
      AXES.map((axis) => this.#extent(axis, group[axis])),
    );
    const global = AXES.map((axis) => offset[axis] + group[axis] * local[axis] + ids[axis]);
    return { global: global.slice(0, dimensions), local: ids.slice(0, dimensions), group: group.slice(0, dimensions) };
  }

  /** The last group along an axis may be short. */
  #extent(axis: number, id: number): number {
    const { global, local } = this.grid;
    return Math.min(local[axis], global[axis] - id * local[axis]);
  }

  /** Says whether the group's size has changed. */
  #place(axis: number): boolean {
    const heap = this.#heap;
    const id = this.#id[axis];
    const extent = this.#extent(axis, id);
    heap.setWide(Address.GroupId + 8 * axis, id);
    heap.setWide(Address.GroupStart + 8 * axis, this.grid.offset[axis] + id * this.grid.local[axis]);
    if (extent === this.#shape[axis]) return false;
    heap.setWide(Address.GroupSize + 8 * axis, extent);
    this.#shape[axis] = extent;
    return true;
  }

  #writeRecords(): void {
    const heap = this.#heap;
    const { subGroupSize } = this.grid;
    this.size = this.#shape.reduce((product, extent) => product * extent);
    for (let index = 0; index < this.size; index++) {
      const record = this.recordOf(index);
      const lane = index % subGroupSize;
      heap.setWord(record + Item.Index, index);
      for (const [axis, id] of idsOf(index, this.#shape).entries()) heap.setWord(record + Item.LocalId + 4 * axis, id);
      heap.setWord(record + Item.Lane, lane);
      heap.setWord(record + Item.SubGroup, (index - lane) / subGroupSize);
      heap.setWord(record + Item.SubGroupSize, Math.min(subGroupSize, this.size - (index - lane)));
    }
  }
}
