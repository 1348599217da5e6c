// An open device: it makes buffers, images and programs, and runs their work in order.
import { refuse } from '../support/diagnostic.ts';
import type { DeviceDescription } from '../target/device-description.ts';
import type { Driver, DriverProgram, Timer } from './driver.ts';
import { checkImageData, imageShape } from './image-shape.ts';
import { DeviceBuffer, DeviceImage } from './memory.ts';
import { Program } from './program.ts';
import type { Resource } from './resource.ts';
import { isTypedArray } from './scalars.ts';
import type {
  ArrayType,
  DeviceInfo,
  ImageOptions,
  KernelModule,
  KernelSignatures,
  LoadOptions,
  TypedArray,
} from './types.ts';

async function timeWork(timer: Timer, work: () => unknown): Promise<number> {
  let milliseconds: Promise<number>;
  try {
    const result = work();
    if (result instanceof Promise) await result;
  } finally {
    milliseconds = timer.stop();
    // The callback's own error comes first.
    milliseconds.catch(() => undefined);
  }
  return milliseconds;
}

export class Device {
  readonly info: DeviceInfo;
  readonly #driver: Driver;
  readonly #print: (text: string) => void;
  readonly #owned = new Set<Resource>();
  /** Builds that run on another thread, which must end before the device does. */
  readonly #builds = new Set<Promise<unknown>>();
  #closed: Promise<void> | undefined;

  /** @internal */
  constructor(info: DeviceInfo, driver: Driver, print: (text: string) => void) {
    this.info = info;
    this.#print = print;
    this.#driver = driver;
  }

  /** Loads SPIR-V, or compiles LLVM IR (text or bitcode) for this device and loads that. */
  async load<Kernels extends KernelSignatures = KernelSignatures>(
    input: KernelModule<Kernels> | Uint8Array | string,
    options: LoadOptions = {},
  ): Promise<Program<Kernels>> {
    return this.#build(() => this.#driver.load({ ...options, input, print: options.print ?? this.#print }));
  }

  /** Has an OpenCL driver build OpenCL C with its own compiler. */
  async loadSource(source: string, options: { file?: string; buildOptions?: string } = {}): Promise<Program> {
    return this.#build(
      () =>
        this.#driver.loadSource?.(source, options.buildOptions ?? '', options.file) ??
        refuse('only an OpenCL driver builds source; for another, turn it into LLVM IR with clang and load that'),
    );
  }

  /** Makes a buffer that holds a copy of `data`, or `length` zeros. */
  buffer<T extends TypedArray>(data: T): DeviceBuffer<T>;
  buffer<T extends TypedArray>(type: ArrayType<T>, length: number): DeviceBuffer<T>;
  buffer<T extends TypedArray>(source: T | ArrayType<T>, length: number = source.length): DeviceBuffer<T> {
    this.#requireOpen();
    // A Node `Buffer` is a kind of Uint8Array that must not be constructed.
    const kind = source instanceof Uint8Array ? Uint8Array : source.constructor;
    const type = (isTypedArray(source) ? kind : source) as ArrayType<T>;
    if (!type.BYTES_PER_ELEMENT) refuse('a buffer is made from a typed array, or from its class and a length');
    if (!Number.isSafeInteger(length) || length < 0) refuse(`a buffer cannot have ${length} elements`);
    const buffer = new DeviceBuffer(
      this.#owned,
      this.#driver.createBuffer(length * type.BYTES_PER_ELEMENT),
      type,
      length,
    );
    if (isTypedArray(source)) buffer.write(source as T);
    return buffer;
  }

  /** Makes an image that holds a copy of `data`, or zeros. */
  image(options: ImageOptions, data?: TypedArray): DeviceImage {
    this.#requireOpen();
    const shape = imageShape(options);
    if (data) checkImageData(shape, data);
    const image = new DeviceImage(this.#owned, this.#driver.createImage(shape), shape);
    if (data) image.write(data);
    return image;
  }

  /** Settles when all the work queued so far is done. */
  finish(): Promise<void> {
    this.#requireOpen();
    return this.#driver.finish();
  }

  /** Milliseconds, by the device's clock, that the launches take which `work` queues before it returns or settles. */
  time(work: () => unknown): Promise<number> {
    this.#requireOpen();
    return timeWork(this.#driver.startTimer(), work);
  }

  /** Lets queued work finish, then frees the device and all that it made. */
  dispose(): Promise<void> {
    for (const resource of this.#owned) resource.dispose();
    this.#closed ??= Promise.allSettled(this.#builds).then(() => this.#driver.close());
    return this.#closed;
  }

  [Symbol.dispose](): void {
    void this.dispose();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }

  #requireOpen(): void {
    if (this.#closed) refuse('the device has been disposed');
  }

  async #build<Kernels extends KernelSignatures>(start: () => Promise<DriverProgram>): Promise<Program<Kernels>> {
    this.#requireOpen();
    const build = start().then((built) => {
      if (this.#closed) built.release();
      this.#requireOpen();
      return new Program<Kernels>(this.#owned, this.#driver, built);
    });
    this.#builds.add(build);
    return build.finally(() => this.#builds.delete(build));
  }
}

/** The device's description; refuses a device that loads no SPIR-V. */
export function loadableTarget({ description, name }: DeviceInfo): DeviceDescription {
  return description ?? refuse(`the OpenCL driver of ${name} loads no SPIR-V; open the device on Vulkan instead`);
}
