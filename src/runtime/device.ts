// An open device: it makes buffers, images and programs, and runs their work in order.

import { refuse } from '../support/diagnostic.ts';
import type { DeviceDescription } from '../target/device-description.ts';
import { type AnyBuffer, adoptedBuffer, type DeviceBuffer, newBuffer, type StructBuffer } from './buffer.ts';
import type { Platform } from './discovery.ts';
import type { Driver, DriverProgram, LoadRequest, Timer } from './driver.ts';
import { DeviceImage } from './image.ts';
import { checkImageData, imageShape } from './image-shape.ts';
import { initialized, Program } from './program.ts';
import { Holdings } from './resource.ts';
import { bytesOf, isTypedArray } from './scalars.ts';
import { StructType } from './struct-type.ts';
import type {
  ArrayType,
  DeviceInfo,
  ImageOptions,
  KernelModule,
  KernelSignatures,
  LoadOptions,
  SourceModule,
  TypedArray,
  WaitOptions,
  WebGpuObject,
} from './types.ts';
import { optional, untilAborted, Waits } from './waiting.ts';

function isThenable(value: unknown): boolean {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';
}

async function timeWork(timer: Timer, work: () => unknown): Promise<number> {
  let milliseconds: Promise<number>;
  try {
    const result = work();
    if (isThenable(result)) await result;
  } finally {
    milliseconds = timer.stop();
  }
  return milliseconds;
}

export class Device {
  readonly info: DeviceInfo;
  readonly #driver: Driver;
  readonly #platform: Platform;
  readonly #waits: Waits;
  readonly #holdings = new Holdings();
  /** Builds that run on another thread, which must end before the device does. */
  readonly #builds = new Set<Promise<unknown>>();
  readonly #timers = new Set<Timer['stop']>();
  #closed: Promise<void> | undefined;

  /** @internal */
  constructor(info: DeviceInfo, driver: Driver, platform: Platform) {
    this.info = info;
    this.#platform = platform;
    this.#driver = driver;
    this.#waits = new Waits(driver);
  }

  /** Loads SPIR-V, or compiles LLVM IR (text or bitcode) for this device and loads that. */
  async load<Kernels extends KernelSignatures = KernelSignatures>(
    input: KernelModule<Kernels> | SourceModule | Uint8Array | string,
    options: LoadOptions = {},
  ): Promise<Program<Kernels>> {
    if (isThenable(input)) refuse("'load' was given a promise; await it first");
    const print = this.#waits.guarded(options.print ?? this.#platform.print);
    if (typeof input !== 'object' || !input || !('emulatorIr' in input)) {
      const request = { ...options, input, print };
      const ir = typeof input === 'string' || input instanceof Uint8Array ? input : undefined;
      return this.#build(async () => (await this.#loadLazily(ir, request)) ?? this.#driver.load(request));
    }
    const request = { file: input.file, ...options, print, readSource: input.readText };
    return this.#build(async () => {
      const target = this.#driver.target ?? this.info.description;
      const ir = target && this.#driver.loadCompiled ? await input.irFor(target) : undefined;
      // Only compiling it as source gives an error its place in the source.
      const lazy = await this.#loadLazily(ir, request).catch(() => undefined);
      return lazy ?? this.#driver.load({ ...request, input: await this.#compile(input) });
    });
  }

  /** @internal For a module that only this runtime will launch. */
  compileTarget(): DeviceDescription {
    return this.#driver.target ?? loadableTarget(this.info);
  }

  #compile(source: SourceModule): Promise<KernelModule | Uint8Array> {
    const { checks } = this.#driver;
    return checks === undefined ? source.compile({ target: this.compileTarget() }) : source.emulatorIr(checks);
  }

  /** Has an OpenCL driver build OpenCL C with its own compiler. */
  async loadSource(source: string, options: { file?: string; buildOptions?: string } = {}): Promise<Program> {
    return this.#build(
      () =>
        this.#driver.loadSource?.(source, options.buildOptions ?? '', options.file) ??
        refuse('only an OpenCL driver builds source; for another, load the result of compileSource'),
    );
  }

  /** Makes a buffer that holds a copy of `data`, or `length` zeros. */
  buffer<T extends TypedArray>(data: T): DeviceBuffer<T>;
  buffer<T extends TypedArray>(type: ArrayType<T>, length: number): DeviceBuffer<T>;
  buffer<Struct extends object, Given extends Struct>(
    type: StructType<Struct>,
    dataOrLength: readonly Given[] | number,
  ): StructBuffer<Struct>;
  buffer(source: TypedArray | ArrayType | StructType<object>, contents?: number | readonly object[]): AnyBuffer {
    this.#requireOpen();
    if (isTypedArray(source)) {
      // A Node `Buffer` is a kind of Uint8Array that must not be constructed.
      const type = source instanceof Uint8Array ? Uint8Array : (source.constructor as ArrayType);
      const buffer = newBuffer(this.#driver, this.#holdings, type, contents ?? source.length);
      buffer.writeBytes(bytesOf(source), 0);
      return buffer;
    }
    const data = source instanceof StructType && Array.isArray(contents) ? source.encode(contents) : undefined;
    const buffer = newBuffer(this.#driver, this.#holdings, source, data ? (contents as object[]).length : contents);
    if (data) buffer.writeBytes(data, 0);
    return buffer;
  }

  /** On WebGPU: the device itself. What the application submits to it runs after all that was queued here before. */
  get gpuDevice(): WebGpuObject<'GPUDevice'> {
    return this.#driver.shareDevice?.() ?? refuse('only a device that was opened on WebGPU has a GPUDevice');
  }

  /** On WebGPU: the application's buffer as one of these elements, without a copy. Disposing it destroys nothing. */
  adopt<T extends TypedArray>(gpuBuffer: WebGpuObject<'GPUBuffer'>, type: ArrayType<T>): DeviceBuffer<T>;
  adopt<Struct extends object>(gpuBuffer: WebGpuObject<'GPUBuffer'>, type: StructType<Struct>): StructBuffer<Struct>;
  adopt(gpuBuffer: WebGpuObject<'GPUBuffer'>, type: ArrayType | StructType<object>): AnyBuffer {
    this.#requireOpen();
    return adoptedBuffer(this.#driver, this.#holdings, gpuBuffer, type);
  }

  /** Makes an image that holds a copy of `data`, or zeros. */
  image(options: ImageOptions, data?: TypedArray): DeviceImage {
    this.#requireOpen();
    const shape = imageShape(options);
    if (data) checkImageData(shape, data);
    const image = new DeviceImage(this.#holdings, this.#driver.createImage(shape), shape);
    if (data) image.write(data);
    return image;
  }

  /** Settles when all the work queued so far is done. */
  finish(options: WaitOptions = {}): Promise<void> {
    this.#requireOpen();
    return untilAborted(this.#waits.finish(), options);
  }

  /** Milliseconds, by the device's clock, that the launches take which `work` queues before it returns or settles. */
  time(work: () => unknown, options: WaitOptions = {}): Promise<number> {
    this.#requireOpen();
    return untilAborted(timeWork(this.#startTimer(), work), options);
  }

  /** Lets queued work finish, then frees the device and all that it made. */
  dispose(): Promise<void> {
    this.#holdings.freeAll();
    this.#closed ??= Promise.allSettled([...this.#builds, ...[...this.#timers].map((stop) => stop())]).then(() =>
      this.#driver.close(),
    );
    return this.#closed;
  }

  [Symbol.dispose](): void {
    void this.dispose();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }

  async #loadLazily(
    ir: Uint8Array | string | undefined,
    request: Omit<LoadRequest, 'input'>,
  ): Promise<DriverProgram | undefined> {
    const target = this.#driver.target ?? this.info.description;
    const load = this.#driver.loadCompiled?.bind(this.#driver);
    // A specialization constant may be another kernel's.
    if (!ir || !target || !load || request.kernels || Object.keys(request.specConstants ?? {}).length > 0)
      return undefined;
    return this.#platform.loadLazily?.(
      { ir, file: request.file, loadCompiled: (input) => load({ ...request, input }) },
      target,
    );
  }

  /** Disposing the device stops it, since the driver's timer must not outlive the driver. */
  #startTimer(): Timer {
    const timer = this.#driver.startTimer();
    let milliseconds: Promise<number> | undefined;
    const stop = (): Promise<number> => {
      this.#timers.delete(stop);
      milliseconds ??= optional(timer.stop());
      return milliseconds;
    };
    this.#timers.add(stop);
    return { stop };
  }

  #requireOpen(): void {
    if (this.#closed) refuse('the device has been disposed');
  }

  async #build<Kernels extends KernelSignatures>(start: () => Promise<DriverProgram>): Promise<Program<Kernels>> {
    this.#requireOpen();
    const build = start().then((built) => {
      if (this.#closed) built.release();
      this.#requireOpen();
      const program = new Program<Kernels>(this.#holdings, this.#driver, this.#waits, built);
      return built.entryPoint ? program : initialized(program);
    });
    this.#builds.add(build);
    return build.finally(() => this.#builds.delete(build));
  }
}

/** The device's description; refuses a device that loads no SPIR-V. */
export function loadableTarget({ description, name }: DeviceInfo): DeviceDescription {
  return description ?? refuse(`the OpenCL driver of ${name} loads no SPIR-V; open the device on Vulkan instead`);
}
