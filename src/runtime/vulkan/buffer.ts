import type { BufferRange, DriverBuffer } from '../driver.ts';
import type { Handle } from '../native.ts';
import { Struct, vk } from './api.ts';
import type { Context } from './context.ts';
import type { DeviceBlock } from './memory.ts';
import type { Queue } from './queue.ts';
import type { Lease } from './slabs.ts';

/** Sizes are rounded up to whole vectors, which also gives an empty buffer a size. */
const GRANULE = 16;

/** A zeroed buffer in device memory. */
export class VulkanBuffer implements DriverBuffer {
  /** The VkBuffer, which other buffers share. */
  readonly descriptorHandle: Handle;
  /** Where in that this one starts: a multiple of any alignment that a descriptor can need. */
  readonly start: number;
  readonly address: bigint;
  /** Rounded up. */
  readonly size: number;
  readonly #lease: Lease<DeviceBlock>;
  readonly #queue: Queue;

  constructor(context: Context, queue: Queue, size: number) {
    const rounded = Math.max(1, Math.ceil(size / GRANULE)) * GRANULE;
    const { commands } = queue.next();
    this.#lease = context.memory.forBuffer(rounded);
    this.descriptorHandle = this.#lease.block.buffer;
    this.start = this.#lease.offset;
    this.address = this.#lease.block.address + BigInt(this.start);
    this.size = rounded;
    this.#queue = queue;
    vk.vkCmdFillBuffer(commands, this.descriptorHandle, this.start, rounded, 0);
  }

  write(bytes: Uint8Array, offset: number): void {
    this.#queue.upload(bytes, (commands, staging) => {
      const region = Struct.BufferCopy({ from: staging.offset, to: this.start + offset, size: bytes.length });
      vk.vkCmdCopyBuffer(commands, staging.buffer, this.descriptorHandle, 1, region);
    });
  }

  read(into: Uint8Array, offset: number): Promise<void> {
    this.inspect(offset, into.length, (bytes) => into.set(bytes));
    return this.#queue.done();
  }

  copyFrom({ buffer, offset: from, size }: BufferRange<VulkanBuffer>, to: number): void {
    const region = Struct.BufferCopy({ from: buffer.start + from, to: this.start + to, size });
    vk.vkCmdCopyBuffer(this.#queue.next().commands, buffer.descriptorHandle, this.descriptorHandle, 1, region);
  }

  /** Queues a read; `use` gets bytes that last only for the call. */
  inspect(offset: number, size: number, use: (bytes: Uint8Array) => void): void {
    this.#queue.download(
      size,
      (commands, staging) => {
        const region = Struct.BufferCopy({ from: this.start + offset, to: staging.offset, size });
        vk.vkCmdCopyBuffer(commands, this.descriptorHandle, staging.buffer, 1, region);
      },
      use,
    );
  }

  release(): void {
    this.#queue.whenUnused(() => this.#lease.release());
  }
}
