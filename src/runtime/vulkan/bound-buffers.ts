// What the storage buffers of kernel ABI 2 name in one launch.
import { alignUp } from '../../ir/layout.ts';
import { refuse } from '../../support/diagnostic.ts';
import type { EntryPoint, KernelAbi } from '../../target/reflection.ts';
import type { BoundArgument, BufferRange } from '../driver.ts';
import type { ModuleMemory } from '../packed-arguments.ts';
import { VulkanBuffer } from './buffer.ts';
import type { Context } from './context.ts';
import type { Queue } from './queue.ts';

/** The most that a device may ask of a descriptor's offset. */
const DESCRIPTOR_ALIGNMENT = 256;

export interface BindingHost extends ModuleMemory {
  readonly context: Context;
  readonly queue: Queue;
}

type Range = BufferRange<VulkanBuffer>;

function whole(buffer: VulkanBuffer): Range {
  return { buffer, offset: 0, size: buffer.size };
}

/**
 * Buffers whose arguments share a binding are copied into a pool for the launch. Another argument may name one of
 * them too, and then its own binding must name the copy.
 */
export class BoundBuffers {
  /** In the order of `abi.buffers`. */
  readonly ranges: readonly Range[];
  readonly #host: BindingHost;
  readonly #starts = new Map<VulkanBuffer, number>();
  readonly #written = new Set<VulkanBuffer>();
  /** It also stands in for a null pointer, since a descriptor must name something. */
  #pool: VulkanBuffer | undefined;
  #poolBytes = 0;

  constructor(host: BindingHost, entry: EntryPoint, abi: KernelAbi, args: readonly BoundArgument[]) {
    this.#host = host;
    const limit = host.context.physical.limits.storageBufferBytes;
    const bindings = (abi.buffers ?? []).map(({ binding, access }) => {
      const given = [
        ...entry.arguments.flatMap((each, index) => (each.binding === binding ? [args[index]] : [])),
        ...abi.implicit.flatMap((each) => (each.binding === binding ? [host.sharedBuffer(each.kind)] : [])),
      ] as (Range | null)[];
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
    return this.#starts.get(range?.buffer as VulkanBuffer) ?? 0;
  }

  /** Call it after the last dispatch. */
  finish(): void {
    for (const buffer of this.#starts.keys()) if (this.#written.has(buffer)) buffer.copyFrom(this.#copyOf(buffer), 0);
    this.#pool?.release();
  }

  #reserve(buffer: VulkanBuffer): void {
    if (this.#starts.has(buffer)) return;
    this.#starts.set(buffer, this.#poolBytes);
    this.#poolBytes += alignUp(buffer.size, DESCRIPTOR_ALIGNMENT);
  }

  #ownPool(): VulkanBuffer {
    this.#pool ??= new VulkanBuffer(this.#host.context, this.#host.queue, this.#poolBytes);
    return this.#pool;
  }

  #copyOf(buffer: VulkanBuffer): Range {
    return { buffer: this.#ownPool(), offset: this.#starts.get(buffer) as number, size: buffer.size };
  }
}
