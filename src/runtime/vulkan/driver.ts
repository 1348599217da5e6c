import { refuse } from '../../support/diagnostic.ts';
import type { BinaryModule, Driver, DriverMemory, DriverProgram } from '../driver.ts';
import type { ImageShape } from '../image-shape.ts';
import { check, create, Struct, vk, vkTry } from './api.ts';
import { VulkanBuffer } from './buffer.ts';
import { Context } from './context.ts';
import { createImage } from './image.ts';
import { checkRunnable } from './module-check.ts';
import type { PhysicalDevice } from './physical-device.ts';
import { VulkanProgram } from './program.ts';
import { Queue } from './queue.ts';

const QUERY_TIMESTAMP = 2;
const QUERY_RESULT_64_BIT = 1;
const STAGE_ALL_COMMANDS = 0x10000;

export class VulkanDriver implements Driver {
  readonly #context: Context;
  readonly #queue: Queue;
  readonly #releaseInstance: () => void;

  constructor(physical: PhysicalDevice, releaseInstance: () => void) {
    this.#context = new Context(physical);
    this.#queue = new Queue(this.#context);
    this.#releaseInstance = releaseInstance;
  }

  createBuffer(bytes: number): DriverMemory {
    return new VulkanBuffer(this.#context, this.#queue, bytes);
  }

  createImage(shape: ImageShape): DriverMemory {
    return createImage(this.#context, this.#queue, shape);
  }

  async loadBinary(module: BinaryModule): Promise<DriverProgram> {
    checkRunnable(this.#context.physical, module);
    return new VulkanProgram(this.#context, this.#queue, module);
  }

  async loadSource(): Promise<DriverProgram> {
    return refuse('only an OpenCL driver builds source; for Vulkan, turn it into LLVM IR with clang and load that');
  }

  finish(): Promise<void> {
    return this.#queue.done();
  }

  async time(work: () => void): Promise<number> {
    const { device, physical, timestampBits } = this.#context;
    const queue = this.#queue;
    if (timestampBits === 0) refuse(`${physical.info.name} has no timestamps`);
    const info = Struct.QueryPoolCreateInfo({ type: QUERY_TIMESTAMP, count: 2 });
    const pool = create('make timestamps', vkTry.vkCreateQueryPool, device, info, null);
    const ticks = new BigUint64Array(2);
    try {
      vk.vkCmdResetQueryPool(queue.next().commands, pool, 0, 2);
      vk.vkCmdWriteTimestamp(queue.next().commands, STAGE_ALL_COMMANDS, pool, 0);
      work();
      vk.vkCmdWriteTimestamp(queue.next().commands, STAGE_ALL_COMMANDS, pool, 1);
      queue.afterRun(() =>
        check(vkTry.vkGetQueryPoolResults(device, pool, 0, 2, 16, ticks, 8, QUERY_RESULT_64_BIT), 'read timestamps'),
      );
    } finally {
      queue.whenUnused(() => vk.vkDestroyQueryPool(device, pool, null));
    }
    await queue.done();
    return (Number(BigInt.asUintN(timestampBits, ticks[1] - ticks[0])) * physical.limits.nanosecondsPerTick) / 1e6;
  }

  async close(): Promise<void> {
    await this.#queue.close();
    vk.vkDestroyDevice(this.#context.device, null);
    this.#releaseInstance();
  }
}
