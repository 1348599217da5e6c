import { refuse } from '../../support/diagnostic.ts';
import type { EntryPoint } from '../../target/reflection.ts';
import type { BoundArgument, DriverKernel, GroupLimits, Launch } from '../driver.ts';
import type { Handle } from '../native.ts';
import { describeParameter } from '../parameters.ts';
import { check, cl } from './api.ts';
import type { OpenClMemory } from './memory.ts';
import type { Queue } from './queue.ts';

const HANDLE_BYTES = 8;

export class OpenClKernel implements DriverKernel {
  readonly limits: GroupLimits;
  readonly #queue: Queue;
  readonly #handle: Handle;
  readonly #entry: EntryPoint;
  readonly #offset = new BigUint64Array(3);
  readonly #global = new BigUint64Array(3);
  readonly #local = new BigUint64Array(3);
  readonly #event = new BigUint64Array(1);

  constructor(queue: Queue, handle: Handle, entry: EntryPoint) {
    const { limits } = queue.device;
    this.limits = { ...limits, invocations: Math.min(limits.invocations, entry.maxWorkGroupItems ?? Infinity) };
    this.#queue = queue;
    this.#handle = handle;
    this.#entry = entry;
  }

  /** The program was built when it was loaded. */
  async prepare(): Promise<void> {}

  launch({ dimensions, global, local, offset, pushConstants }: Launch, args: readonly BoundArgument[]): void {
    const { name } = this.#entry;
    const { handle: queue, timedEvents } = this.#queue;
    if (pushConstants) refuse(`'${name}' is an OpenCL kernel, which takes no push constants`);
    for (let index = 0; index < args.length; index++) {
      const code = this.#setArgument(index, args[index]);
      if (code !== 0) check(code, `set ${describeParameter(name, this.#entry.arguments[index], index)}`);
    }
    for (let axis = 0; axis < 3; axis++) {
      this.#offset[axis] = BigInt(offset[axis]);
      this.#global[axis] = BigInt(global[axis]);
      if (local) this.#local[axis] = BigInt(local[axis]);
    }
    const sizes = [this.#offset, this.#global, local ? this.#local : null];
    const code = cl.clEnqueueNDRangeKernel(
      queue,
      this.#handle,
      dimensions,
      ...sizes,
      0,
      null,
      timedEvents.size > 0 ? this.#event : null,
    );
    if (code !== 0) check(code, `launch kernel '${name}'`);
    if (timedEvents.size === 0) return;
    for (const events of timedEvents) {
      cl.clRetainEvent(this.#event[0]);
      events.push(this.#event[0]);
    }
    cl.clReleaseEvent(this.#event[0]);
  }

  #setArgument(index: number, argument: BoundArgument): number {
    const kernel = this.#handle;
    if (argument instanceof Uint8Array) return cl.clSetKernelArg(kernel, index, argument.length, argument);
    if (typeof argument !== 'number') {
      const memory = argument && 'buffer' in argument ? argument.buffer : argument;
      return cl.clSetKernelArg(kernel, index, HANDLE_BYTES, (memory as OpenClMemory | null)?.argument ?? null);
    }
    if (this.#entry.arguments[index].kind === 'local') return cl.clSetKernelArg(kernel, index, argument, null);
    return cl.clSetKernelArg(kernel, index, HANDLE_BYTES, this.#queue.sampler(argument));
  }
}
