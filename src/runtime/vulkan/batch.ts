// One command buffer with all that its commands borrow. It is recorded, submitted, waited for, and used again.
import { callAsync, type Handle } from '../native.ts';
import { check, create, Struct, vk, vkTry } from './api.ts';
import type { Context } from './context.ts';
import { DescriptorCache } from './descriptors.ts';
import type { MappedBlock } from './memory.ts';
import type { Lease } from './slabs.ts';

/** Host-visible bytes through which a transfer goes. */
export interface Staging {
  readonly buffer: Handle;
  readonly offset: number;
  readonly bytes: Uint8Array;
}

const POOL_TRANSIENT = 1;
const ONE_TIME_SUBMIT = 1;
const TIMED_OUT = 2;
/** A process cannot exit while a worker thread waits, so no wait is long. */
const WAIT_NANOSECONDS = 50e6;

export class Batch {
  readonly commands: Handle;
  readonly descriptors: DescriptorCache;
  readonly #context: Context;
  readonly #pool: Handle;
  readonly #fence: BigUint64Array;
  readonly #staged: Lease<MappedBlock>[] = [];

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
    const lease = this.#context.memory.forStaging(size);
    const { block, offset } = lease;
    this.#staged.push(lease);
    return { buffer: block.buffer, offset, bytes: new Uint8Array(block.bytes, offset, size) };
  }

  submit(queue: Handle): void {
    check(vkTry.vkEndCommandBuffer(this.commands), 'record commands');
    const info = Struct.SubmitInfo({ count: 1, commands: BigUint64Array.of(this.commands) });
    check(vkTry.vkQueueSubmit(queue, 1, info, this.#fence[0]), 'submit the work');
  }

  async wait(): Promise<void> {
    let result = TIMED_OUT;
    while (result === TIMED_OUT) {
      result = await callAsync(vkTry.vkWaitForFences, this.#context.device, 1, this.#fence, 1, WAIT_NANOSECONDS);
    }
    check(result, 'finish the work');
  }

  reset(): void {
    const { device } = this.#context;
    check(vkTry.vkResetCommandPool(device, this.#pool, 0), 'reuse a command buffer');
    check(vkTry.vkResetFences(device, 1, this.#fence), 'reuse a fence');
    this.descriptors.reset();
    for (const lease of this.#staged.splice(0)) lease.release();
  }

  destroy(): void {
    const { device } = this.#context;
    vk.vkDestroyCommandPool(device, this.#pool, null);
    vk.vkDestroyFence(device, this.#fence[0], null);
    this.descriptors.destroy();
    for (const lease of this.#staged) lease.release();
  }
}
