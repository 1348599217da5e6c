// A shader module, with the memory that its kernels share.
import { refuse } from '../../support/diagnostic.ts';
import {
  ATOMIC_LOCKS_BYTES,
  type EntryPoint,
  type ImplicitArgument,
  type ProgramVariable,
} from '../../target/reflection.ts';
import { BoundAddresses } from '../bound-addresses.ts';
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
  /** Present for kernel ABI 2. */
  readonly #boundAddresses: BoundAddresses | undefined;
  #data: BufferRange<VulkanBuffer> | null = null;
  #locks: VulkanBuffer | undefined;
  #printf: VulkanBuffer | undefined;

  constructor(context: Context, queue: Queue, source: SpirvModule) {
    const info = Struct.ShaderModuleCreateInfo({ bytes: source.binary.length, code: source.binary });
    this.module = create('load the module', vkTry.vkCreateShaderModule, context.device, info, null);
    this.context = context;
    this.queue = queue;
    this.entryPoints = source.reflection.entryPoints;
    this.variables = source.reflection.variables;
    this.#source = source;
    const abi = this.entryPoints[0]?.abi;
    this.#boundAddresses = abi?.version === 2 ? new BoundAddresses(abi.pointerBits ?? 64) : undefined;
    this.#decoder = new PrintfDecoder(source.reflection.printf);
  }

  kernel(entry: EntryPoint): DriverKernel {
    const kernel = new VulkanKernel(this, entry);
    this.#kernels.push(kernel);
    return kernel;
  }

  variable(variable: ProgramVariable): VariableMemory {
    return variableIn(this.#programData() ?? refuse("the module's reflection lacks its program data"), variable);
  }

  sharedBuffer(kind: ImplicitArgument['kind']): BufferRange | null {
    if (kind === 'program-data') return this.#programData();
    if (kind === 'atomic-locks') {
      this.#locks ??= this.#addBuffer(ATOMIC_LOCKS_BYTES);
      return { buffer: this.#locks, offset: 0, size: ATOMIC_LOCKS_BYTES };
    }
    if (!this.#printf) {
      this.#printf = this.#addBuffer(PRINTF_HEADER_BYTES + PRINTF_CAPACITY);
      this.#printf.write(EMPTY_PRINTF_HEADER, 0);
    }
    return { buffer: this.#printf, offset: 0, size: this.#printf.size };
  }

  addressOf(range: BufferRange<VulkanBuffer>): bigint {
    return this.#boundAddresses?.of(range) ?? range.buffer.address + BigInt(range.offset);
  }

  #programData(): BufferRange<VulkanBuffer> | null {
    const data = this.#source.reflection.programData;
    if (this.#data || !data) return this.#data;
    const buffer = this.#addBuffer(data.size + data.alignment);
    this.#boundAddresses?.pin(buffer);
    const misalignment = Number(this.addressOf({ buffer, offset: 0, size: 0 }) % BigInt(data.alignment));
    this.#data = { buffer, offset: (data.alignment - misalignment) % data.alignment, size: data.size };
    const bytes = initialBytes(data, this.addressOf(this.#data), this.entryPoints[0].abi?.pointerBits);
    if (bytes.length > 0) buffer.write(bytes, this.#data.offset);
    return this.#data;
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
