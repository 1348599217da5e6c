// A shader module, with the memory that its kernels share.

import { refuse } from '../../support/diagnostic.ts';
import type { EntryPoint, ProgramVariable } from '../../target/reflection.ts';
import type { BufferRange, DriverKernel, DriverProgram, VariableMemory } from '../driver.ts';
import type { Handle } from '../native.ts';
import { EMPTY_PRINTF_HEADER, PRINTF_CAPACITY, PRINTF_HEADER_BYTES, PrintfDecoder } from '../printf.ts';
import { initialBytes, variableIn } from '../program-data.ts';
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
  readonly variables: readonly ProgramVariable[] | undefined;
  readonly #source: SpirvModule;
  readonly #kernels: VulkanKernel[] = [];
  readonly #buffers: VulkanBuffer[] = [];
  readonly #decoder: PrintfDecoder;
  #data: BufferRange<VulkanBuffer> | undefined;
  #printf: VulkanBuffer | undefined;

  constructor(context: Context, queue: Queue, source: SpirvModule) {
    const info = Struct.ShaderModuleCreateInfo({ bytes: source.binary.length, code: source.binary });
    this.module = create('load the module', vkTry.vkCreateShaderModule, context.device, info, null);
    this.context = context;
    this.queue = queue;
    this.entryPoints = source.reflection.entryPoints;
    this.variables = source.reflection.variables;
    this.#source = source;
    this.#decoder = new PrintfDecoder(source.reflection.printf);
  }

  kernel(entry: EntryPoint): DriverKernel {
    const kernel = new VulkanKernel(this, entry);
    this.#kernels.push(kernel);
    return kernel;
  }

  variable(variable: ProgramVariable): VariableMemory {
    return variableIn(this.#programData(), variable);
  }

  programData(): bigint {
    const { buffer, offset } = this.#programData();
    return buffer.address + BigInt(offset);
  }

  #programData(): BufferRange<VulkanBuffer> {
    if (this.#data) return this.#data;
    const data = this.#source.reflection.programData ?? refuse("the module's reflection lacks its program data");
    const buffer = this.#addBuffer(data.size + data.alignment);
    const padding = (BigInt(data.alignment) - (buffer.address % BigInt(data.alignment))) % BigInt(data.alignment);
    const bytes = initialBytes(data, buffer.address + padding);
    if (bytes.length > 0) buffer.write(bytes, Number(padding));
    this.#data = { buffer, offset: Number(padding), size: data.size };
    return this.#data;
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
