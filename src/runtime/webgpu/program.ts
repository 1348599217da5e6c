// A WGSL module, with the memory that its kernels share.
import type { EntryPoint, ProgramVariable } from '../../target/reflection.ts';
import type { DriverKernel, DriverProgram } from '../driver.ts';
import { ModuleBuffers } from '../module-buffers.ts';
import { EMPTY_PRINTF_HEADER, PrintfDecoder } from '../printf.ts';
import { WebGpuBuffer } from './buffer.ts';
import { type KernelHost, WebGpuKernel } from './kernel.ts';
import type { Queue } from './queue.ts';
import type { WgslModule } from './wgsl-module.ts';

export class WebGpuProgram extends ModuleBuffers<WebGpuBuffer> implements DriverProgram, KernelHost {
  readonly queue: Queue;
  readonly module: WgslModule;
  readonly bindingBytes: number;
  readonly entryPoints: readonly EntryPoint[];
  readonly variables: readonly ProgramVariable[] | undefined;
  readonly #decoder: PrintfDecoder;
  /** Read-backs may end in any order, and text must not. */
  #printed: Promise<void> = Promise.resolve();

  constructor(queue: Queue, module: WgslModule) {
    super(module.reflection);
    this.queue = queue;
    this.module = module;
    this.bindingBytes = queue.device.limits.maxStorageBufferBindingSize;
    this.entryPoints = module.reflection.entryPoints;
    this.variables = module.reflection.variables;
    this.#decoder = new PrintfDecoder(module.reflection.printf);
  }

  override createBuffer(bytes: number): WebGpuBuffer {
    return new WebGpuBuffer(this.queue, bytes);
  }

  kernel(entry: EntryPoint): DriverKernel {
    return new WebGpuKernel(this, entry);
  }

  drainPrintf(): void {
    this.queue.beforeSubmit(this.#readPrintf);
  }

  readonly #readPrintf = (): void => {
    const buffer = this.printfBuffer as WebGpuBuffer;
    const records = this.queue.readBack(
      buffer.size,
      (encoder, target) => encoder.copyBufferToBuffer(buffer.gpuBuffer, 0, target, 0, buffer.size),
      (bytes) => bytes.slice(),
    );
    const printed = this.#printed.then(async () => {
      const text = this.#decoder.textOf(await records);
      if (text) this.module.print(text);
    });
    this.#printed = this.queue.include(printed.catch(() => undefined));
    buffer.write(EMPTY_PRINTF_HEADER, 0);
  };
}
