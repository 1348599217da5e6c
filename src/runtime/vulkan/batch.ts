// One command buffer with all that its commands borrow. It is recorded, submitted, waited for, and used again.
import { callAsync, type Handle } from '../native.ts';
import { check, create, Struct, vk, vkTry, WHOLE_SIZE } from './api.ts';
import type { Context, MappedAllocation } from './context.ts';
import { DescriptorCache } from './descriptors.ts';

/** Host-visible bytes through which a transfer goes. */
export interface Staging {
  readonly buffer: Handle;
  readonly offset: number;
  readonly bytes: Uint8Array;
}

const POOL_TRANSIENT = 1;
const ONE_TIME_SUBMIT = 1;
const ARENA_BYTES = 256 << 10;
/** The largest texel, to which a copy of an image must be aligned. */
const STAGING_ALIGNMENT = 16;

export class Batch {
  readonly commands: Handle;
  readonly descriptors: DescriptorCache;
  readonly #context: Context;
  readonly #pool: Handle;
  readonly #fence: BigUint64Array;
  /** Small transfers share the arena; a large one has a buffer to itself. */
  #arena: MappedAllocation | undefined;
  #arenaUsed = 0;
  #large: MappedAllocation[] = [];

  constructor(context: Context) {
    const { device, queueFamily: family } = context;
    const action = 'make a command buffer';
    const poolInfo = Struct.CommandPoolCreateInfo({ flags: POOL_TRANSIENT, family });
    this.#context = context;
    this.#pool = create(action, vkTry.vkCreateCommandPool, device, poolInfo, null);
    const info = Struct.CommandBufferAllocateInfo({ pool: this.#pool, count: 1 });
    this.commands = create(action, vkTry.vkAllocateCommandBuffers, device, info);
    this.#fence = BigUint64Array.of(create(action, vkTry.vkCreateFence, device, Struct.FenceCreateInfo({}), null));
    this.descriptors = new DescriptorCache(device);
  }

  begin(): void {
    const info = Struct.CommandBufferBeginInfo({ flags: ONE_TIME_SUBMIT });
    check(vkTry.vkBeginCommandBuffer(this.commands, info), 'record commands');
  }

  stage(size: number): Staging {
    const offset = this.#arenaUsed;
    if (offset + size > ARENA_BYTES) {
      const allocation = this.#context.createStagingBuffer(size);
      this.#large.push(allocation);
      return { ...allocation, offset: 0 };
    }
    this.#arena ??= this.#context.createStagingBuffer(ARENA_BYTES);
    this.#arenaUsed += Math.ceil(size / STAGING_ALIGNMENT) * STAGING_ALIGNMENT;
    return { buffer: this.#arena.buffer, offset, bytes: this.#arena.bytes.subarray(offset, offset + size) };
  }

  submit(queue: Handle): void {
    check(vkTry.vkEndCommandBuffer(this.commands), 'record commands');
    const info = Struct.SubmitInfo({ count: 1, commands: BigUint64Array.of(this.commands) });
    check(vkTry.vkQueueSubmit(queue, 1, info, this.#fence[0]), 'submit the work');
  }

  async wait(): Promise<void> {
    check(
      await callAsync(vkTry.vkWaitForFences, this.#context.device, 1, this.#fence, 1, WHOLE_SIZE),
      'finish the work',
    );
  }

  reset(): void {
    const { device } = this.#context;
    check(vkTry.vkResetCommandPool(device, this.#pool, 0), 'reuse a command buffer');
    check(vkTry.vkResetFences(device, 1, this.#fence), 'reuse a fence');
    this.descriptors.reset();
    for (const allocation of this.#large.splice(0)) this.#context.destroyBuffer(allocation);
    this.#arenaUsed = 0;
  }

  destroy(): void {
    const { device } = this.#context;
    vk.vkDestroyCommandPool(device, this.#pool, null);
    vk.vkDestroyFence(device, this.#fence[0], null);
    this.descriptors.destroy();
    for (const allocation of this.#large) this.#context.destroyBuffer(allocation);
    if (this.#arena) this.#context.destroyBuffer(this.#arena);
  }
}
