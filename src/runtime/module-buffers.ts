// The memory that a shader module's kernels share, each part made when a kernel first needs it.
import { refuse } from '../support/diagnostic.ts';
import {
  ATOMIC_LOCKS_BYTES,
  type ImplicitArgument,
  type ProgramVariable,
  type Reflection,
} from '../target/reflection.ts';
import { BoundAddresses } from './bound-addresses.ts';
import type { BufferRange, DriverBuffer, VariableMemory } from './driver.ts';
import type { ModuleMemory } from './packed-arguments.ts';
import { EMPTY_PRINTF_HEADER, PRINTF_CAPACITY, PRINTF_HEADER_BYTES } from './printf.ts';
import { initialBytes, variableIn } from './program-data.ts';

const FLAG_BYTES = 4;

/** Only kernel ABI 1 needs the address. */
export type SizedBuffer = DriverBuffer & { readonly size: number; readonly address?: bigint };

export abstract class ModuleBuffers<Buffer extends SizedBuffer> implements ModuleMemory {
  protected printfBuffer: Buffer | undefined;
  readonly #reflection: Reflection;
  readonly #buffers: Buffer[] = [];
  /** Present for kernel ABI 2. */
  readonly #boundAddresses: BoundAddresses | undefined;
  #data: BufferRange<Buffer> | null = null;
  #locks: Buffer | undefined;
  #strayFlag: Buffer | undefined;

  constructor(reflection: Reflection) {
    const abi = reflection.entryPoints[0]?.abi;
    this.#reflection = reflection;
    this.#boundAddresses = abi?.version === 2 ? new BoundAddresses(abi.pointerBits ?? 64) : undefined;
  }

  abstract createBuffer(bytes: number): Buffer;

  variable(variable: ProgramVariable): VariableMemory {
    return variableIn(this.#programData() ?? refuse("the module's reflection lacks its program data"), variable);
  }

  sharedBuffer(kind: ImplicitArgument['kind']): BufferRange | null {
    if (kind === 'program-data') return this.#programData();
    if (kind === 'atomic-locks') {
      this.#locks ??= this.#addBuffer(ATOMIC_LOCKS_BYTES);
      return { buffer: this.#locks, offset: 0, size: ATOMIC_LOCKS_BYTES };
    }
    if (kind === 'stray-flag') {
      this.#strayFlag ??= this.#addBuffer(FLAG_BYTES);
      return { buffer: this.#strayFlag, offset: 0, size: FLAG_BYTES };
    }
    if (!this.printfBuffer) {
      this.printfBuffer = this.#addBuffer(PRINTF_HEADER_BYTES + PRINTF_CAPACITY);
      this.printfBuffer.write(EMPTY_PRINTF_HEADER, 0);
    }
    return { buffer: this.printfBuffer, offset: 0, size: this.printfBuffer.size };
  }

  addressOf(range: BufferRange<Buffer>): bigint {
    return this.#boundAddresses?.of(range) ?? (range.buffer.address as bigint) + BigInt(range.offset);
  }

  async takeStrayFlag(): Promise<boolean> {
    const flag = new Uint8Array(FLAG_BYTES);
    const read = this.#strayFlag?.read(flag, 0);
    this.#strayFlag?.write(new Uint8Array(FLAG_BYTES), 0);
    await read;
    return flag[0] !== 0;
  }

  release(): void {
    for (const buffer of this.#buffers) buffer.release();
  }

  #programData(): BufferRange<Buffer> | null {
    const { programData: data, entryPoints } = this.#reflection;
    if (this.#data || !data) return this.#data;
    const buffer = this.#addBuffer(data.size + data.alignment);
    this.#boundAddresses?.pin(buffer);
    const misalignment = Number(this.addressOf({ buffer, offset: 0, size: 0 }) % BigInt(data.alignment));
    this.#data = { buffer, offset: (data.alignment - misalignment) % data.alignment, size: data.size };
    const bytes = initialBytes(data, this.addressOf(this.#data), entryPoints[0].abi?.pointerBits);
    if (bytes.length > 0) buffer.write(bytes, this.#data.offset);
    return this.#data;
  }

  #addBuffer(size: number): Buffer {
    const buffer = this.createBuffer(size);
    this.#buffers.push(buffer);
    return buffer;
  }
}
