// Times each batch apart and adds them up, so that the time for which the device waits on the host does not count.
import { refuse } from '../../support/diagnostic.ts';
import type { Timer } from '../driver.ts';
import type { Handle } from '../native.ts';
import { check, create, Struct, vk, vkTry } from './api.ts';
import type { Context } from './context.ts';
import type { Queue } from './queue.ts';

const QUERY_TIMESTAMP = 2;
const QUERY_RESULT_64_BIT = 1;
const STAGE_ALL_COMMANDS = 0x10000;

export class VulkanTimer implements Timer {
  readonly #context: Context;
  readonly #queue: Queue;
  /** The pair of timestamps whose second is yet to be recorded. */
  #open: Handle | undefined;
  #ticks = 0n;

  constructor(context: Context, queue: Queue) {
    if (context.timestampBits === 0) refuse(`${context.physical.info.name} has no timestamps`);
    this.#context = context;
    this.#queue = queue;
    queue.launchListeners.add(this.#begin);
  }

  async stop(): Promise<number> {
    this.#queue.launchListeners.delete(this.#begin);
    this.#end();
    await this.#queue.done();
    return (Number(this.#ticks) * this.#context.physical.limits.nanosecondsPerTick) / 1e6;
  }

  readonly #begin = (commands: Handle): void => {
    if (this.#open !== undefined) return;
    const info = Struct.QueryPoolCreateInfo({ type: QUERY_TIMESTAMP, count: 2 });
    const { device } = this.#context;
    const pool = create('make timestamps', vkTry.vkCreateQueryPool, device, info, null);
    vk.vkCmdResetQueryPool(commands, pool, 0, 2);
    vk.vkCmdWriteTimestamp(commands, STAGE_ALL_COMMANDS, pool, 0);
    this.#open = pool;
    this.#queue.beforeSubmit(this.#end);
    this.#queue.whenUnused(() => vk.vkDestroyQueryPool(device, pool, null));
  };

  readonly #end = (): void => {
    const pool = this.#open;
    if (pool === undefined) return;
    this.#open = undefined;
    vk.vkCmdWriteTimestamp(this.#queue.current().commands, STAGE_ALL_COMMANDS, pool, 1);
    this.#queue.afterRun(() => {
      const { device, timestampBits } = this.#context;
      const ticks = new BigUint64Array(2);
      check(vkTry.vkGetQueryPoolResults(device, pool, 0, 2, 16, ticks, 8, QUERY_RESULT_64_BIT), 'read timestamps');
      this.#ticks += BigInt.asUintN(timestampBits, ticks[1] - ticks[0]);
    });
  };
}
