// The memory of the one work-group that runs at a time: a record for each work-item, then local memory. With checks,
// a shadow follows that says which of its bits are uninitialized.
import type { CompiledKernel, Element, Variable } from '../../back/emulator/compiled.ts';
import { Address } from '../../back/emulator/machine.ts';
import { alignUp } from '../../ir/layout.ts';
import type { Block, Heap } from './heap.ts';
import { Region } from './regions.ts';

/** Variables lie this far apart, so that a pointer that has lost its tag is still seen to stray. */
const GAP = 16;
const WIDEST_VECTOR = 128;

type Declared = Pick<Variable, 'name' | 'size' | 'align' | 'element'>;

/** Enough for any vector that fits, so that whether an access is aligned never depends on what else there is. */
function alignmentOf({ size, align }: Declared): number {
  return Math.max(align, GAP, Math.min(WIDEST_VECTOR, 2 ** Math.floor(Math.log2(size))));
}

/** Gives each one's offset, and the end. */
function layOut(variables: readonly Declared[], start: number): [offsets: number[], end: number] {
  let end = start;
  const offsets = variables.map((variable) => {
    const offset = alignUp(end, alignmentOf(variable));
    end = offset + variable.size + GAP;
    return offset;
  });
  return [offsets, end];
}

export class Area {
  readonly block: Block;
  /** Without the shadow. */
  readonly size: number;
  readonly stride: number;
  /** In the order given. */
  readonly privates: readonly Region[];
  readonly locals: readonly Region[];
  readonly #heap: Heap;
  /** The shadow of local memory as a group finds it. */
  readonly #unsetLocals: Uint8Array;

  constructor(heap: Heap, kernel: CompiledKernel, locals: readonly Declared[], workItems: number, checks: boolean) {
    const alignOf = (variables: readonly Declared[]): number => Math.max(GAP, ...variables.map(alignmentOf));
    const align = alignOf([...kernel.privates, ...locals]);
    const [privateOffsets, recordEnd] = layOut(kernel.privates, kernel.recordBytes);
    this.stride = alignUp(recordEnd, alignOf(kernel.privates));
    const recordsSize = this.stride * workItems;
    const [localOffsets, end] = layOut(locals, recordsSize);
    this.size = alignUp(end, GAP);
    this.block = heap.allocate(this.size * (checks ? 2 : 1), align);
    this.#heap = heap;
    const regionOf = (kind: Region['kind'], { name, size, element }: Declared, base: number): Region => {
      const block = { base, size };
      return new Region(kind, name, block, block, element);
    };
    this.privates = kernel.privates.map((variable, index) => regionOf('private', variable, privateOffsets[index]));
    this.locals = locals.map((variable, index) => regionOf('local', variable, this.block.base + localOffsets[index]));
    this.#unsetLocals = new Uint8Array(checks ? this.size - recordsSize : 0);
    for (const [index, { size, element }] of (checks ? locals : []).entries()) {
      const start = localOffsets[index] - recordsSize;
      markUnset(this.#unsetLocals.subarray(start, start + size), element);
    }
    heap.setWord(Address.AreaStart, this.block.base);
    heap.setWord(Address.AreaSize, this.size);
    heap.setWord(Address.RecordsSize, recordsSize);
  }

  /** Requires checks. */
  forgetLocals(): void {
    this.#heap.bytes.set(this.#unsetLocals, this.block.base + this.block.size - this.#unsetLocals.length);
  }
}

/** Padding counts as initialized, so that a struct may be copied whole. */
function markUnset(shadow: Uint8Array, element: Element | undefined): void {
  shadow.fill(0xff);
  for (const offset of element?.padding ?? []) {
    for (let at = offset; at < shadow.length; at += (element as Element).size) shadow[at] = 0;
  }
}
