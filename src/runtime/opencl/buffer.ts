// Buffers. OpenCL itself keeps a released object until the commands that use it are done.
import { refuse } from '../../support/diagnostic.ts';
import type { BufferRange, DriverBuffer } from '../driver.ts';
import type { Handle } from '../native.ts';
import { check, cl, clAddress, clCreate, create, HANDLE_BYTES, READ_WRITE } from './api.ts';
import type { Queue } from './queue.ts';

const USE_HOST_POINTER = 8;
const SUB_BUFFER_REGION = 0x1220;
/** Sizes are rounded up to whole vectors, which also gives an empty buffer a size. */
const GRANULE = 16;

export class OpenClBuffer implements DriverBuffer {
  /** The handle, as the bytes of a kernel argument. */
  readonly argument: BigUint64Array;
  readonly #queue: Queue;
  readonly #size: number;
  /** Its address, once it has moved to shared virtual memory. */
  #shared: bigint | undefined;

  constructor(queue: Queue, bytes: number) {
    const size = Math.max(1, Math.ceil(bytes / GRANULE)) * GRANULE;
    const action = `allocate ${bytes} bytes`;
    const handle = create(action, clCreate.clCreateBuffer, queue.context, READ_WRITE, size, null);
    const code = cl.clEnqueueFillBuffer(queue.handle, handle, new Uint8Array(GRANULE), GRANULE, 0, size, 0, null, null);
    if (code !== 0) cl.clReleaseMemObject(handle);
    check(code, action);
    this.argument = BigUint64Array.of(handle);
    this.#queue = queue;
    this.#size = size;
  }

  write(bytes: Uint8Array, offset: number): void {
    this.#queue.write(bytes, (copy) =>
      cl.clEnqueueWriteBuffer(this.#queue.handle, this.argument[0], 0, offset, copy.length, copy, 0, null, null),
    );
  }

  read(into: Uint8Array, offset: number): Promise<void> {
    return this.#queue.read(into, () =>
      cl.clEnqueueReadBuffer(this.#queue.handle, this.argument[0], 0, offset, into.length, into, 0, null, null),
    );
  }

  copyFrom({ buffer, offset, size }: BufferRange<OpenClBuffer>, to: number): void {
    this.#copy(buffer.argument[0], offset, this.argument[0], to, size);
  }

  release(): void {
    cl.clReleaseMemObject(this.argument[0]);
    const shared = this.#shared;
    if (shared) this.#queue.afterWork(() => cl.clSVMFree(this.#queue.context, shared));
  }

  /**
   * A sub-buffer must start at a multiple of 128 bytes or more, and must not overlap another that is in use. A pointer
   * into shared virtual memory has neither limit, so the buffer moves there when a launch first needs that.
   */
  allowView(offset: number, overlapsAnother: boolean, describe: () => string): void {
    const { subBufferAlignment, hasSharedMemory, info } = this.#queue.device;
    const isAligned = offset % subBufferAlignment === 0;
    if (this.#shared || (isAligned && !(overlapsAnother && hasSharedMemory))) return;
    if (!hasSharedMemory) {
      refuse(
        `${describe()} starts at byte ${offset} of its buffer, and ${info.name} needs a multiple of ${subBufferAlignment}`,
      );
    }
    const { context } = this.#queue;
    const action = `allocate ${this.#size} bytes`;
    const shared = clAddress.clSVMAlloc(context, READ_WRITE, this.#size, 0);
    if (!shared) refuse(`OpenCL could not ${action} of shared virtual memory`);
    let handle: Handle | undefined;
    try {
      handle = create(action, clCreate.clCreateBuffer, context, READ_WRITE | USE_HOST_POINTER, this.#size, shared);
      this.#copy(this.argument[0], 0, handle, 0, this.#size);
    } catch (error) {
      if (handle) cl.clReleaseMemObject(handle);
      cl.clSVMFree(context, shared);
      throw error;
    }
    cl.clReleaseMemObject(this.argument[0]);
    this.argument[0] = handle;
    this.#shared = shared;
  }

  /** Gives OpenCL's error code. A sub-buffer is added to `temporaries`, which must last until the launch is queued. */
  passTo(kernel: Handle, index: number, { offset, size }: BufferRange, temporaries: Handle[]): number {
    if (this.#shared) return cl.clSetKernelArgSVMPointer(kernel, index, this.#shared + BigInt(offset));
    if (offset === 0 || size === 0) return cl.clSetKernelArg(kernel, index, HANDLE_BYTES, this.argument);
    const region = BigUint64Array.of(BigInt(offset), BigInt(size));
    const part = create('make a view', clCreate.clCreateSubBuffer, this.argument[0], 0, SUB_BUFFER_REGION, region);
    temporaries.push(part);
    return cl.clSetKernelArg(kernel, index, HANDLE_BYTES, BigUint64Array.of(part));
  }

  #copy(source: Handle, from: number, target: Handle, to: number, size: number): void {
    check(cl.clEnqueueCopyBuffer(this.#queue.handle, source, target, from, to, size, 0, null, null), 'copy a buffer');
  }
}
