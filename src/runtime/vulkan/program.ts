// A shader module, with the memory that its kernels share.
import type { EntryPoint, ProgramVariable } from '../../target/reflection.ts';
import { cacheKey } from '../cache-key.ts';
import type { DriverKernel, DriverProgram } from '../driver.ts';
import { ModuleBuffers } from '../module-buffers.ts';
import type { Handle } from '../native.ts';
import { EMPTY_PRINTF_HEADER, PRINTF_CAPACITY, PRINTF_HEADER_BYTES, PrintfDecoder } from '../printf.ts';
import type { SpirvModule } from '../spirv-module.ts';
import { create, Struct, vk, vkTry } from './api.ts';
import { VulkanBuffer } from './buffer.ts';
import type { Context } from './context.ts';
import { type KernelHost, VulkanKernel } from './kernel.ts';
import type { Queue } from './queue.ts';

export class VulkanProgram extends ModuleBuffers<VulkanBuffer> implements DriverProgram, KernelHost {
  readonly context: Context;
  readonly queue: Queue;
  readonly module: Handle;
  readonly bindingBytes: number;
  readonly cacheKey: string;
  readonly entryPoints: readonly EntryPoint[];
  readonly variables: readonly ProgramVariable[] | undefined;
  readonly #source: SpirvModule;
  readonly #kernels: VulkanKernel[] = [];
  readonly #decoder: PrintfDecoder;

  constructor(context: Context, queue: Queue, source: SpirvModule) {
    super(source.reflection);
    const info = Struct.ShaderModuleCreateInfo({ bytes: source.binary.length, code: source.binary });
    this.module = create('load the module', vkTry.vkCreateShaderModule, context.device, info, null);
    this.cacheKey = cacheKey('module', context.physical.cacheId, source.binary);
    this.context = context;
    this.queue = queue;
    this.entryPoints = source.reflection.entryPoints;
    this.variables = source.reflection.variables;
    this.#source = source;
    this.bindingBytes = context.physical.limits.storageBufferBytes;
    this.#decoder = new PrintfDecoder(source.reflection.printf);
  }

  kernel(entry: EntryPoint): DriverKernel {
    const kernel = new VulkanKernel(this, entry);
    this.#kernels.push(kernel);
    return kernel;
  }

  override createBuffer(bytes: number): VulkanBuffer {
    return new VulkanBuffer(this.context, this.queue, bytes);
  }

  drainPrintf(): void {
    this.queue.beforeSubmit(this.#readPrintf);
  }

  readonly #readPrintf = (): void => {
    this.printfBuffer?.inspect(0, PRINTF_HEADER_BYTES + PRINTF_CAPACITY, (bytes) => {
      const text = this.#decoder.textOf(bytes);
      if (text) this.#source.print(text);
    });
    this.printfBuffer?.write(EMPTY_PRINTF_HEADER, 0);
  };

  override release(): void {
    super.release();
    for (const kernel of this.#kernels) kernel.release();
    this.queue.whenUnused(() => vk.vkDestroyShaderModule(this.context.device, this.module, null));
  }
}
