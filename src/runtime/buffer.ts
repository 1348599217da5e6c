// Buffers in device memory, of numbers or of structs, and views of them.
import { refuse } from '../support/diagnostic.ts';
import { describeValue } from './describe-value.ts';
import type { BufferRange, Driver } from './driver.ts';
import { copyRange, fillRange, newRange } from './ranges.ts';
import { type Holdings, Resource } from './resource.ts';
import { bytesOf } from './scalars.ts';
import { StructType } from './struct-type.ts';
import type { ArrayType, TypedArray, WaitOptions, WebGpuObject } from './types.ts';
import { untilAborted } from './waiting.ts';

type ElementType = ArrayType | StructType<object>;

/** @internal Where a buffer lies. Without `within` it is new memory, and the buffer's own. */
export interface Placement {
  readonly driver: Driver;
  readonly holdings: Holdings;
  readonly range: BufferRange;
  readonly within?: Resource;
}

/** V8 collects garbage once this many bytes of array buffers have been made. */
const BALLAST_BYTES = 64 << 20;
const LEAST_BALLAST_BYTES = 256 << 10;

function releaseOf({ buffer }: BufferRange): () => void {
  return () => buffer.release();
}

function checkElementType(type: ElementType): void {
  if (!type?.BYTES_PER_ELEMENT) refuse('a buffer is made from a typed array, or from its class and a length');
}

function bufferAt(placement: Placement, type: ElementType): AnyBuffer {
  return type instanceof StructType ? new StructBuffer(placement, type) : new DeviceBuffer(placement, type);
}

/** @internal */
export function newBuffer(driver: Driver, holdings: Holdings, type: ElementType, length: unknown): AnyBuffer {
  checkElementType(type);
  if (length === undefined) refuse(`a buffer that is made from ${type.name} needs a length`);
  if (typeof length !== 'number' || !Number.isSafeInteger(length) || length < 0) {
    refuse(`a buffer cannot have ${describeValue(length)} elements`);
  }
  return bufferAt({ driver, holdings, range: newRange(driver, length * type.BYTES_PER_ELEMENT) }, type);
}

/** @internal */
export function adoptedBuffer(
  driver: Driver,
  holdings: Holdings,
  gpuBuffer: WebGpuObject<'GPUBuffer'>,
  type: ElementType,
): AnyBuffer {
  checkElementType(type);
  if (typeof gpuBuffer?.mapAsync !== 'function')
    refuse(`a GPUBuffer can be adopted, but not ${describeValue(gpuBuffer)}`);
  const buffer = driver.adoptBuffer?.(gpuBuffer) ?? refuse('only a device that was opened on WebGPU adopts buffers');
  const size = buffer.size - (buffer.size % type.BYTES_PER_ELEMENT);
  return bufferAt({ driver, holdings, range: { buffer, offset: 0, size } }, type);
}

/** Every `start` and `length` counts elements. */
export abstract class AnyBuffer<Type extends ElementType = ElementType> extends Resource {
  /** What its elements are. */
  readonly type: Type;
  /** In elements. */
  readonly length: number;
  /** @internal */
  readonly range: BufferRange;
  /** @internal Never touched, so it takes no memory. It tells the garbage collector that this object is not small. */
  readonly ballast: ArrayBuffer | undefined;
  readonly #driver: Driver;

  /** @internal */
  constructor({ driver, holdings, range, within }: Placement, type: Type) {
    super(holdings, within ?? releaseOf(range));
    this.type = type;
    this.length = range.size / type.BYTES_PER_ELEMENT;
    this.range = range;
    this.#driver = driver;
    if (!within && range.size >= LEAST_BALLAST_BYTES)
      this.ballast = new ArrayBuffer(Math.min(range.size, BALLAST_BYTES));
  }

  /** On WebGPU: the buffer that holds these elements, from `byteOffset` on, to draw from or to bind. */
  get gpuBuffer(): WebGpuObject<'GPUBuffer'> {
    this.requireLive('buffer');
    return this.range.buffer.gpuBuffer ?? refuse('only a buffer on WebGPU has a GPUBuffer');
  }

  /** Where a view starts in its memory. */
  get byteOffset(): number {
    return this.range.offset;
  }

  /** These elements as a buffer, without a copy. It can be used until this buffer's memory is freed. */
  view(start: number = 0, length: number = this.length - start): this {
    return this.#viewAs(this.type, this.rangeOf(start, length)) as this;
  }

  /** A view of the same bytes as other elements. */
  as<T extends TypedArray>(type: ArrayType<T>): DeviceBuffer<T>;
  as<Struct extends object>(type: StructType<Struct>): StructBuffer<Struct>;
  as(type: ElementType): AnyBuffer {
    checkElementType(type);
    const range = this.rangeOf(0, this.length);
    const alignment = type instanceof StructType ? type.layout.alignment : type.BYTES_PER_ELEMENT;
    if (range.offset % alignment !== 0 || range.size % type.BYTES_PER_ELEMENT !== 0) {
      refuse(`${range.size} bytes from byte ${range.offset} are not whole, aligned elements of ${type.name}`);
    }
    return this.#viewAs(type, range);
  }

  /** Queues a copy, on the device, of all of `source` to the elements from `start` on. The two may overlap. */
  copyFrom(source: AnyBuffer<Type>, start: number = 0): void {
    if (!(source instanceof AnyBuffer) || source.holdings !== this.holdings || !this.holdsSameAs(source)) {
      refuse(`the buffer is copied from a ${this.type.name} buffer of the same device`);
    }
    copyRange(this.#driver, source.rangeOf(0, source.length), this.rangeOf(start, source.length));
  }

  /** @internal */
  protected holdsSameAs({ type }: AnyBuffer): boolean {
    return type instanceof StructType && this.type instanceof StructType
      ? type.suits(this.type.layout)
      : type === this.type;
  }

  /** @internal */
  writeBytes(bytes: Uint8Array, start: number): void {
    const { buffer, offset, size } = this.rangeOf(start, bytes.length / this.type.BYTES_PER_ELEMENT);
    if (size > 0) buffer.write(bytes, offset);
  }

  /** @internal */
  protected async readBytes(start: number, length: number, options: WaitOptions): Promise<ArrayBuffer> {
    const { buffer, offset, size } = this.rangeOf(start, length);
    const bytes = new Uint8Array(size);
    options.signal?.throwIfAborted();
    if (size > 0) await untilAborted(buffer.read(bytes, offset), options);
    return bytes.buffer;
  }

  /** @internal */
  protected rangeOf(start: number, length: number): BufferRange {
    this.requireLive('buffer');
    if (![start, length].every((bound) => Number.isInteger(bound) && bound >= 0) || start + length > this.length) {
      refuse(`${length} elements from ${start} do not lie in a buffer of ${this.length}`);
    }
    const bytes = this.type.BYTES_PER_ELEMENT;
    return { buffer: this.range.buffer, offset: this.range.offset + start * bytes, size: length * bytes };
  }

  #viewAs(type: ElementType, range: BufferRange): AnyBuffer {
    return bufferAt({ driver: this.#driver, holdings: this.holdings, range, within: this.owner }, type);
  }
}

/** `read` takes its options after any number of its bounds. */
type ReadArguments =
  | [start?: number, length?: number, options?: WaitOptions]
  | [start: number, options: WaitOptions]
  | [options: WaitOptions];

function readBounds(given: ReadArguments, count: number): [start: number, length: number, options: WaitOptions] {
  const options = (given.find((argument) => typeof argument === 'object') ?? {}) as WaitOptions;
  const [start = 0, length = count - start] = given.filter((argument) => argument !== options) as number[];
  return [start, length, options];
}

export class DeviceBuffer<T extends TypedArray = TypedArray> extends AnyBuffer<ArrayType<T>> {
  /** Queues a copy of `data` to the elements from `start` on. `data` may be reused at once. */
  write(data: T, start: number = 0): void {
    if (!(data instanceof this.type)) refuse(`the buffer is written from a ${this.type.name}`);
    this.writeBytes(bytesOf(data), start);
  }

  /** The elements as they are after all the work queued so far. */
  async read(...range: ReadArguments): Promise<T> {
    const bytes = await this.readBytes(...readBounds(range, this.length));
    return new (this.type as unknown as new (bytes: ArrayBuffer) => T)(bytes);
  }

  /** Queues setting the elements, on the device. */
  fill(value: T[number], start: number = 0, length: number = this.length - start): void {
    const element = new this.type(1);
    if (typeof value !== typeof element[0]) refuse(`a ${this.type.name} buffer is filled with a ${typeof element[0]}`);
    element[0] = value;
    fillRange(this.rangeOf(start, length), bytesOf(element));
  }
}

export class StructBuffer<Struct extends object = Record<string, unknown>> extends AnyBuffer<StructType<Struct>> {
  /** Queues a copy of `data` to the elements from `start` on. `data` may be reused at once. */
  write(data: readonly Struct[], start: number = 0): void {
    this.writeBytes(this.type.encode(data), start);
  }

  /** The elements as they are after all the work queued so far. */
  async read(...range: ReadArguments): Promise<Struct[]> {
    return this.type.decode(new Uint8Array(await this.readBytes(...readBounds(range, this.length))));
  }

  /** Queues setting the elements, on the device. */
  fill(value: Struct, start: number = 0, length: number = this.length - start): void {
    fillRange(this.rangeOf(start, length), this.type.encode([value]));
  }
}
