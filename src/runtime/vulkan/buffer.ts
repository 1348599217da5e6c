import type { BufferRange, DriverBuffer } from '../driver.ts';
import type { Handle } from '../native.ts';
import { Struct, vk, WHOLE_SIZE } from './api.ts';
import type { Allocation, Context } from './context.ts';
import type { Queue } from './queue.ts';

/** Sizes are rounded up to whole vectors, which also gives an empty buffer a size. */
const GRANULE = 16;

/** A zeroed buffer in device memory. */
export class VulkanBuffer implements DriverBuffer {
  readonly descriptorHandle: Handle;
  readonly address: bigint;
  readonly #allocation: Allocation;
  readonly #context: Context;
  readonly #queue: Queue;

  constructor(context: Context, queue: Queue, size: number) {
    const allocation = context.createDeviceBuffer(Math.max(1, Math.ceil(size / GRANULE)) * GRANULE);
    this.descriptorHandle = allocation.buffer;
    this.address = allocation.address;
    this.#allocation = allocation;
    this.#context = context;
    this.#queue = queue;
    vk.vkCmdFillBuffer(queue.next().commands, allocation.buffer, 0, WHOLE_SIZE, 0);
  }

  write(bytes: Uint8Array, offset: number): void {
    this.#queue.upload(bytes, (commands, staging) => {
      const region = Struct.BufferCopy({ from: staging.offset, to: offset, size: bytes.length });
      vk.vkCmdCopyBuffer(commands, staging.buffer, this.#allocation.buffer, 1, region);
    });
  }

  read(into: Uint8Array, offset: number): Promise<void> {
    this.inspect(offset, into.length, (bytes) => into.set(bytes));
    return this.#queue.done();
  }

  copyFrom({ buffer, offset: from, size }: BufferRange<VulkanBuffer>, to: number): void {
    const region = Struct.BufferCopy({ from, to, size });
    vk.vkCmdCopyBuffer(this.#queue.next().commands, buffer.descriptorHandle, this.descriptorHandle, 1, region);
  }

  /** Queues a read; `use` gets bytes that last only for the call. */
  inspect(offset: number, size: number, use: (bytes: Uint8Array) => void): void {
    this.#queue.download(
      size,
      (commands, staging) => {
        const region = Struct.BufferCopy({ from: offset, to: staging.offset, size });
        vk.vkCmdCopyBuffer(commands, this.#allocation.buffer, staging.buffer, 1, region);
      },
      use,
    );
  }

  release(): void {
    this.#queue.whenUnused(() => this.#context.destroyBuffer(this.#allocation));
  }
}
