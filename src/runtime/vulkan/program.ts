// A shader module, with the memory that its kernels share.
import type { EntryPoint } from '../../target/reflection.ts';
import type { DriverKernel, DriverProgram } from '../driver.ts';
import type { Handle } from '../native.ts';
import { EMPTY_PRINTF_HEADER, PRINTF_CAPACITY, PRINTF_HEADER_BYTES, PrintfDecoder } from '../printf.ts';
import { initialBytes } from '../program-data.ts';
import type { SpirvModule } from '../spirv-module.ts';
import { create, Struct, vk, vkTry } from './api.ts';
import { VulkanBuffer } from './buffer.ts';
import type { Context } from './context.ts';
import { type KernelHost, VulkanKernel } from './kernel.ts';
import type { Queue } from './queue.ts';

export class VulkanProgram implements DriverProgram, KernelHost {
  readonly context: Context;
  readonly queue: Queue;
  readonly module: Handle;
  readonly entryPoints: readonly EntryPoint[];
  readonly #source: SpirvModule;
  readonly #kernels: VulkanKernel[] = [];
  readonly #buffers: VulkanBuffer[] = [];
  readonly #decoder: PrintfDecoder;
  #dataAddress: bigint | undefined;
  #printf: VulkanBuffer | undefined;

  constructor(context: Context, queue: Queue, source: SpirvModule) {
    const info = Struct.ShaderModuleCreateInfo({ bytes: source.binary.length, code: source.binary });
    this.module = create('load the module', vkTry.vkCreateShaderModule, context.device, info, null);
    this.context = context;
    this.queue = queue;
    this.entryPoints = source.reflection.entryPoints;
    this.#source = source;
    this.#decoder = new PrintfDecoder(source.reflection.printf);
  }

  kernel(entry: EntryPoint): DriverKernel {
    const kernel = new VulkanKernel(this, entry);
    this.#kernels.push(kernel);
    return kernel;
  }

  programData(): bigint {
    const data = this.#source.reflection.programData;
    if (this.#dataAddress !== undefined || !data) return this.#dataAddress ?? 0n;
    const buffer = this.#addBuffer(data.size + data.alignment);
    const padding = (BigInt(data.alignment) - (buffer.address % BigInt(data.alignment))) % BigInt(data.alignment);
    this.#dataAddress = buffer.address + padding;
    const bytes = initialBytes(data, this.#dataAddress);
    if (bytes.length > 0) buffer.write(bytes, Number(padding));
    return this.#dataAddress;
  }

  printfBuffer(): bigint {
    if (!this.#printf) {
      this.#printf = this.#addBuffer(PRINTF_HEADER_BYTES + PRINTF_CAPACITY);
      this.#printf.write(EMPTY_PRINTF_HEADER, 0);
    }
    return this.#printf.address;
  }

  drainPrintf(): void {
    this.queue.beforeSubmit(this.#readPrintf);
  }

  readonly #readPrintf = (): void => {
    this.#printf?.inspect(0, PRINTF_HEADER_BYTES + PRINTF_CAPACITY, (bytes) => {
      const text = this.#decoder.textOf(bytes);
      if (text) this.#source.print(text);
    });
    this.#printf?.write(EMPTY_PRINTF_HEADER, 0);
  };

  release(): void {
    for (const buffer of this.#buffers) buffer.release();
    for (const kernel of this.#kernels) kernel.release();
    this.queue.whenUnused(() => vk.vkDestroyShaderModule(this.context.device, this.module, null));
  }

  #addBuffer(size: number): VulkanBuffer {
    const buffer = new VulkanBuffer(this.context, this.queue, size);
    this.#buffers.push(buffer);
    return buffer;
  }
}
