// What the storage buffers of kernel ABI 2 name in one launch.
import { refuse } from '../support/diagnostic.ts';
import type { EntryPoint, KernelAbi } from '../target/reflection.ts';
import type { BoundArgument, BufferRange } from './driver.ts';
import type { SizedBuffer } from './module-buffers.ts';
import type { ModuleMemory } from './packed-arguments.ts';

/** The most that a device may ask of a descriptor's offset. */
const DESCRIPTOR_ALIGNMENT = 256;

export interface BindingHost<Buffer> extends ModuleMemory {
  /** The most that one binding reaches. */
  readonly bindingBytes: number;
  createBuffer(bytes: number): Buffer;
}

function whole<Buffer extends SizedBuffer>(buffer: Buffer): BufferRange<Buffer> {
  return { buffer, offset: 0, size: buffer.size };
}

/**
 * Buffers whose arguments share a binding are copied into a pool for the launch. Another argument may name one of
 * them too, and then its own binding must name the copy.
 */
export class BoundBuffers<Buffer extends SizedBuffer> {
  /** In the order of `abi.buffers`. */
  readonly ranges: readonly BufferRange<Buffer>[];
  readonly #host: BindingHost<Buffer>;
  readonly #starts = new Map<Buffer, number>();
  readonly #written = new Set<Buffer>();
  /** It also stands in for a null pointer, since a descriptor must name something. */
  #pool: Buffer | undefined;
  #poolBytes = 0;

  constructor(host: BindingHost<Buffer>, entry: EntryPoint, abi: KernelAbi, args: readonly BoundArgument[]) {
    this.#host = host;
    const limit = host.bindingBytes;
    const bindings = (abi.buffers ?? []).map(({ binding, access }) => {
      const given = [
        ...entry.arguments.flatMap((each, index) => (each.binding === binding ? [args[index]] : [])),
        ...abi.implicit.flatMap((each) => (each.binding === binding ? [host.sharedBuffer(each.kind)] : [])),
      ] as (BufferRange<Buffer> | null)[];
      const ranges = given.filter((range) => range !== null);
      for (const { buffer } of access === 'read' ? [] : ranges) this.#written.add(buffer);
      for (const { buffer } of given.length > 1 ? ranges : []) this.#reserve(buffer);
      const reach = Math.max(this.#poolBytes, ...ranges.map(({ offset, size }) => offset + size));
      if (reach > limit)
        refuse(`'${entry.name}' would bind ${reach} bytes at once, over the device's limit of ${limit}`);
      return given.length > 1 ? undefined : ranges[0]?.buffer;
    });
    this.ranges = bindings.map((buffer) => {
      const range = !buffer ? whole(this.#ownPool()) : this.#starts.has(buffer) ? this.#copyOf(buffer) : whole(buffer);
      return { ...range, size: Math.min(range.size, limit) };
    });
    for (const [buffer, start] of this.#starts) this.#ownPool().copyFrom(whole(buffer), start);
  }

  /** Of a buffer in the pool. */
  startOf(range: BufferRange | null): number {
    return this.#starts.get(range?.buffer as Buffer) ?? 0;
  }

  /** Call it after the last dispatch. */
  finish(): void {
    for (const buffer of this.#starts.keys()) if (this.#written.has(buffer)) buffer.copyFrom(this.#copyOf(buffer), 0);
    this.#pool?.release();
  }

  #reserve(buffer: Buffer): void {
    if (this.#starts.has(buffer)) return;
    this.#starts.set(buffer, this.#poolBytes);
    this.#poolBytes += Math.ceil((buffer.size || 1) / DESCRIPTOR_ALIGNMENT) * DESCRIPTOR_ALIGNMENT;
  }

  #ownPool(): Buffer {
    this.#pool ??= this.#host.createBuffer(this.#poolBytes);
    return this.#pool;
  }

  #copyOf(buffer: Buffer): BufferRange<Buffer> {
    return { buffer: this.#ownPool(), offset: this.#starts.get(buffer) as number, size: buffer.size };
  }
}
