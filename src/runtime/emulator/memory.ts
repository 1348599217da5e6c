// Buffers and images, as blocks of the heap.
import type { BufferRange, DriverBuffer } from '../driver.ts';
import { type ImageShape, imageBytes } from '../image-shape.ts';
import type { EmulatorOptions } from '../types.ts';
import type { Block, Heap } from './heap.ts';
import type { Queue } from './queue.ts';
import type { Region, Regions } from './regions.ts';

/** What the objects of one device share. */
export interface Machine {
  readonly heap: Heap;
  readonly queue: Queue;
  readonly regions: Regions;
  readonly options: EmulatorOptions;
}

export class EmulatedBuffer implements DriverBuffer {
  readonly block: Block;
  readonly #machine: Machine;
  readonly #views = new Map<string, Region>();

  constructor(machine: Machine, size: number, align?: number) {
    this.#machine = machine;
    this.block = machine.heap.allocate(size, align);
    machine.regions.blocks.add(this.block);
  }

  /** The same region each time that the buffer is passed in the same way. */
  tagged(region: Region): Region {
    const key = [region.name, region.base, region.size, region.element?.size, region.isReadOnly].join();
    const known = this.#views.get(key) ?? this.#machine.regions.add(region);
    this.#views.set(key, known);
    return known;
  }

  write(bytes: Uint8Array, offset: number): void {
    const { heap, queue } = this.#machine;
    const copy = new Uint8Array(bytes);
    void queue.add(() => heap.bytes.set(copy, this.block.base + offset));
  }

  read(into: Uint8Array, offset: number): Promise<void> {
    const { heap, queue } = this.#machine;
    const start = this.block.base + offset;
    return queue.addWait(() => into.set(heap.bytes.subarray(start, start + into.length)));
  }

  copyFrom({ buffer, offset: from, size }: BufferRange, offset: number): void {
    const { heap, queue } = this.#machine;
    const start = (buffer as EmulatedBuffer).block.base + from;
    void queue.add(() => heap.bytes.copyWithin(this.block.base + offset, start, start + size));
  }

  release(): void {
    const { heap, queue, regions } = this.#machine;
    void queue.add(() => {
      for (const region of this.#views.values()) regions.remove(region);
      regions.blocks.delete(this.block);
      heap.release(this.block);
    });
  }
}

export class EmulatedImage extends EmulatedBuffer {
  readonly shape: ImageShape;

  constructor(machine: Machine, shape: ImageShape) {
    super(machine, imageBytes(shape));
    this.shape = shape;
  }
}
