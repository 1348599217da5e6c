import type { DeviceDescription } from '../../target/device-description.ts';
import { wgslText } from '../../tools/reflect/wgsl.ts';
import type { CompiledRequest, Driver, DriverProgram, LoadRequest, Timer } from '../driver.ts';
import type { ImageShape } from '../image-shape.ts';
import type { DeviceInfo } from '../types.ts';
import { WebGpuBuffer } from './buffer.ts';
import { WebGpuImage } from './image.ts';
import { WebGpuProgram } from './program.ts';
import { Queue } from './queue.ts';
import { type Compiler, moduleOfCode, wgslModuleFor } from './wgsl-module.ts';

export class WebGpuDriver implements Driver {
  readonly #queue: Queue;
  readonly #target: DeviceDescription;
  readonly #compile: Compiler;
  readonly #isAdopted: boolean;
  /** One for each of the application's buffers, so that a kernel knows it for the same. */
  readonly #adopted = new WeakMap<GPUBuffer, WebGpuBuffer>();

  constructor(device: GPUDevice, { description }: DeviceInfo, compile: Compiler, isAdopted: boolean) {
    this.#queue = new Queue(device);
    this.#queue.submitsAtOnce = isAdopted;
    this.#target = description as DeviceDescription;
    this.#compile = compile;
    this.#isAdopted = isAdopted;
  }

  shareDevice(): GPUDevice {
    this.#queue.submitsAtOnce = true;
    this.#queue.submit();
    return this.#queue.device;
  }

  createBuffer(bytes: number): WebGpuBuffer {
    return new WebGpuBuffer(this.#queue, bytes);
  }

  adoptBuffer(gpuBuffer: GPUBuffer): WebGpuBuffer {
    const buffer = this.#adopted.get(gpuBuffer) ?? new WebGpuBuffer(this.#queue, gpuBuffer);
    this.#adopted.set(gpuBuffer, buffer);
    return buffer;
  }

  createImage(shape: ImageShape): WebGpuImage {
    return new WebGpuImage(this.#queue, shape);
  }

  async load(request: LoadRequest): Promise<DriverProgram> {
    return new WebGpuProgram(
      this.#queue,
      await wgslModuleFor(this.#queue.device, this.#target, request, this.#compile),
    );
  }

  loadCompiled(request: CompiledRequest): DriverProgram {
    const code = wgslText(request.input.binary);
    return new WebGpuProgram(this.#queue, moduleOfCode(this.#queue.device, this.#target, request, code));
  }

  finish(): Promise<void> {
    return this.#queue.finish();
  }

  startTimer(): Timer {
    return this.#queue.startTimer();
  }

  async close(): Promise<void> {
    await this.finish().catch(() => undefined);
    (this.#isAdopted ? this.#queue.blocks : this.#queue.device).destroy();
  }
}
