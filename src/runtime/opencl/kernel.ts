import { refuse } from '../../support/diagnostic.ts';
import { type EntryPoint, shownName } from '../../target/reflection.ts';
import type { BoundArgument, BufferRange, DriverKernel, GroupLimits, Launch } from '../driver.ts';
import type { Handle } from '../native.ts';
import { describeParameter } from '../parameters.ts';
import { check, cl, HANDLE_BYTES } from './api.ts';
import type { OpenClBuffer } from './buffer.ts';
import type { OpenClImage } from './image.ts';
import type { Queue } from './queue.ts';

const INVALID_WORK_GROUP_SIZE = -54;

function isRange(argument: BoundArgument): argument is BufferRange<OpenClBuffer> {
  return typeof argument === 'object' && argument !== null && 'size' in argument;
}

export class OpenClKernel implements DriverKernel {
  readonly limits: GroupLimits;
  readonly #queue: Queue;
  readonly #handle: Handle;
  readonly #entry: EntryPoint;
  readonly #offset = new BigUint64Array(3);
  readonly #global = new BigUint64Array(3);
  readonly #local = new BigUint64Array(3);
  readonly #event = new BigUint64Array(1);
  readonly #subBuffers: Handle[] = [];

  constructor(queue: Queue, handle: Handle, entry: EntryPoint) {
    const { limits } = queue.device;
    this.limits = { ...limits, invocations: Math.min(limits.invocations, entry.maxWorkGroupItems ?? Infinity) };
    this.#queue = queue;
    this.#handle = handle;
    this.#entry = entry;
  }

  /** The program was built when it was loaded. */
  async prepare(): Promise<void> {}

  launch(launch: Launch, args: readonly BoundArgument[]): void {
    const { name } = this.#entry;
    if (launch.pushConstants) refuse(`'${name}' is an OpenCL kernel, which takes no push constants`);
    this.#allowViews(args);
    try {
      for (let index = 0; index < args.length; index++) {
        const code = this.#setArgument(index, args[index]);
        if (code !== 0) check(code, `set ${this.#describe(index)}`);
      }
      this.#enqueue(launch);
    } finally {
      while (this.#subBuffers.length > 0) cl.clReleaseMemObject(this.#subBuffers.pop());
    }
  }

  #describe(index: number): string {
    return describeParameter(shownName(this.#entry), this.#entry.arguments[index], index);
  }

  /** A buffer may move for this, so it comes before any argument is set. */
  #allowViews(args: readonly BoundArgument[]): void {
    for (let index = 0; index < args.length; index++) {
      const view = args[index];
      if (!isRange(view) || view.offset === 0 || view.size === 0) continue;
      // A range from the buffer's start is passed as the whole buffer.
      const overlaps = (other: BoundArgument, at: number): boolean =>
        at !== index &&
        isRange(other) &&
        other.buffer === view.buffer &&
        (other.offset === 0 || (other.offset < view.offset + view.size && view.offset < other.offset + other.size));
      view.buffer.allowView(view.offset, args.some(overlaps), () => this.#describe(index));
    }
  }

  #enqueue({ dimensions, global, local, offset }: Launch): void {
    const { handle: queue, timedEvents, device } = this.#queue;
    for (let axis = 0; axis < 3; axis++) {
      this.#offset[axis] = BigInt(offset[axis]);
      this.#global[axis] = BigInt(global[axis]);
      if (local) this.#local[axis] = BigInt(local[axis]);
    }
    const sizes = [this.#offset, this.#global, local ? this.#local : null];
    const event = timedEvents.size > 0 ? this.#event : null;
    const code = cl.clEnqueueNDRangeKernel(queue, this.#handle, dimensions, ...sizes, 0, null, event);
    if (code === INVALID_WORK_GROUP_SIZE && local?.some((size, axis) => global[axis] % size !== 0)) {
      refuse(
        `the local size ${local} does not divide the global size ${global}, and ${device.info.name} cannot run kernel '${shownName(this.#entry)}' with a short last group`,
      );
    }
    if (code !== 0) check(code, `launch kernel '${shownName(this.#entry)}'`);
    if (!event) return;
    for (const events of timedEvents) {
      cl.clRetainEvent(event[0]);
      events.push(event[0]);
    }
    cl.clReleaseEvent(event[0]);
  }

  #setArgument(index: number, argument: BoundArgument): number {
    const kernel = this.#handle;
    if (argument instanceof Uint8Array) return cl.clSetKernelArg(kernel, index, argument.length, argument);
    if (isRange(argument)) return argument.buffer.passTo(kernel, index, argument, this.#subBuffers);
    if (typeof argument !== 'number') {
      return cl.clSetKernelArg(kernel, index, HANDLE_BYTES, (argument as OpenClImage | null)?.argument ?? null);
    }
    if (this.#entry.arguments[index].kind === 'local') return cl.clSetKernelArg(kernel, index, argument, null);
    return cl.clSetKernelArg(kernel, index, HANDLE_BYTES, this.#queue.sampler(argument));
  }
}
