// Buffers and images that stay in device memory.
import { refuse } from '../support/diagnostic.ts';
import type { BufferRange, DriverBuffer, DriverMemory } from './driver.ts';
import { CHANNEL_TYPES, checkImageData, type ImageShape, imageLength } from './image-shape.ts';
import { Resource } from './resource.ts';
import { bytesOf } from './scalars.ts';
import type { ArrayType, TypedArray } from './types.ts';

export class DeviceBuffer<T extends TypedArray = TypedArray> extends Resource {
  /** The kind of array that `read` gives. */
  readonly type: ArrayType<T>;
  /** In elements. */
  readonly length: number;
  /** @internal */
  readonly range: BufferRange;

  /** @internal */
  constructor(owned: Set<Resource>, memory: DriverBuffer, type: ArrayType<T>, length: number) {
    super(owned, () => memory.release());
    this.range = { buffer: memory, offset: 0, size: length * type.BYTES_PER_ELEMENT };
    this.type = type;
    this.length = length;
  }

  /** Queues a copy of `data` to the elements from `start` on. `data` may be reused at once. */
  write(data: T, start: number = 0): void {
    if (!(data instanceof this.type)) refuse(`the buffer is written from a ${this.type.name}`);
    const offset = this.#offsetOf(start, data.length);
    if (data.length > 0) this.range.buffer.write(bytesOf(data), offset);
  }

  /** The elements as they are after all the work queued so far. */
  async read(start: number = 0, length: number = this.length - start): Promise<T> {
    const offset = this.#offsetOf(start, length);
    const data = new this.type(length);
    if (length > 0) await this.range.buffer.read(bytesOf(data), offset);
    return data;
  }

  #offsetOf(start: number, length: number): number {
    this.requireLive('buffer');
    if (![start, length].every((bound) => Number.isInteger(bound) && bound >= 0) || start + length > this.length) {
      refuse(`${length} elements from ${start} do not lie in a buffer of ${this.length}`);
    }
    return start * this.type.BYTES_PER_ELEMENT;
  }
}

/** Its data is packed: channels, then pixels, rows, and slices or layers. */
export class DeviceImage extends Resource {
  readonly shape: ImageShape;
  /** @internal */
  readonly memory: DriverMemory;

  /** @internal */
  constructor(owned: Set<Resource>, memory: DriverMemory, shape: ImageShape) {
    super(owned, () => memory.release());
    this.memory = memory;
    this.shape = shape;
  }

  /** Queues a copy of `data` to the whole image. `data` may be reused at once. */
  write(data: TypedArray): void {
    this.requireLive('image');
    checkImageData(this.shape, data);
    this.memory.write(bytesOf(data), 0);
  }

  /** The channel values as they are after all the work queued so far; `f16` comes as its bits. */
  async read(): Promise<TypedArray> {
    this.requireLive('image');
    const data = new CHANNEL_TYPES[this.shape.type].array(imageLength(this.shape));
    await this.memory.read(bytesOf(data), 0);
    return data;
  }
}
