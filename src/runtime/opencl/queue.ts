// An OpenCL context with its one in-order queue.
import type { Handle } from '../native.ts';
import { ADDRESSING_MASK, LINEAR_FLAG, NORMALIZED_FLAG } from '../sampler.ts';
import { check, cl, clCreate, create } from './api.ts';
import { completionOf } from './completion.ts';
import type { OpenClDevice } from './describe.ts';

const CONTEXT_PLATFORM = 0x1084n;
const PROFILING_ENABLE = 2;
const FILTER_NEAREST = 0x1140;
const FILTER_LINEAR = 0x1141;
/** By half the addressing bits of the `CLK_*` flags. */
const ADDRESSING_MODES = [0x1130, 0x1131, 0x1132, 0x1133, 0x1134];

export class Queue {
  readonly device: OpenClDevice;
  readonly context: Handle;
  readonly handle: Handle;
  /** For each running timer, the events of the launches since its start. */
  readonly timedEvents = new Set<Handle[]>();
  readonly #samplers = new Map<number, BigUint64Array>();
  /** Host memory that queued transfers use, held against garbage collection. */
  #retained: Uint8Array[] = [];
  /** Settles when the newest wait is over. After a failure it stays rejected. */
  #done: Promise<void> = Promise.resolve();
  /** Whether that wait has yet to start, and so covers what is queued now. */
  #waitPending = false;

  constructor(device: OpenClDevice) {
    const action = 'open the device';
    this.device = device;
    const properties = BigUint64Array.of(CONTEXT_PLATFORM, device.platform, 0n);
    this.context = create(
      action,
      clCreate.clCreateContext,
      properties,
      1,
      BigUint64Array.of(device.handle),
      null,
      null,
    );
    this.handle = create(action, clCreate.clCreateCommandQueue, this.context, device.handle, PROFILING_ENABLE);
  }

  /** `enqueue` gets a copy that lasts until the transfer is done, and gives OpenCL's error code. */
  write(bytes: Uint8Array, enqueue: (copy: Uint8Array) => number): void {
    const copy = bytes.slice();
    check(enqueue(copy), 'write to the device');
    this.#retained.push(copy);
    this.done();
  }

  read(into: Uint8Array, enqueue: () => number): Promise<void> {
    check(enqueue(), 'read from the device');
    this.#retained.push(into);
    return this.done();
  }

  afterWork(cleanup: () => void): void {
    this.done().then(cleanup, cleanup);
  }

  done(): Promise<void> {
    if (this.#waitPending) return this.#done;
    this.#waitPending = true;
    this.#done = this.#done.then(async () => {
      const count = this.#retained.length;
      this.#waitPending = false;
      await completionOf(this.handle);
      this.#retained = this.#retained.slice(count);
    });
    // Nobody need await a launch: a failure comes out at the next wait.
    this.#done.catch(() => undefined);
    return this.#done;
  }

  /** The handle, as the bytes of a kernel argument. */
  sampler(flags: number): BigUint64Array {
    const known = this.#samplers.get(flags);
    if (known) return known;
    const addressing = ADDRESSING_MODES[(flags & ADDRESSING_MASK) / 2];
    const filter = flags & LINEAR_FLAG ? FILTER_LINEAR : FILTER_NEAREST;
    const sampler = create(
      'make a sampler',
      clCreate.clCreateSampler,
      this.context,
      flags & NORMALIZED_FLAG,
      addressing,
      filter,
    );
    this.#samplers.set(flags, BigUint64Array.of(sampler));
    return this.sampler(flags);
  }

  async close(): Promise<void> {
    await this.done().catch(() => undefined);
    for (const [sampler] of this.#samplers.values()) cl.clReleaseSampler(sampler);
    cl.clReleaseCommandQueue(this.handle);
    cl.clReleaseContext(this.context);
  }
}
