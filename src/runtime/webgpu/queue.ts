// Records work in order, submits it in batches, and turns WebGPU's late errors into ours.
import { VoluteError } from '../../support/diagnostic.ts';
import type { Timer } from '../driver.ts';
import { BufferUsage, MAP_READ, roundUp, WIDEST_ALIGNMENT } from './api.ts';

const ERROR_KINDS = ['validation', 'out-of-memory', 'internal'] as const;
/** Room for the argument blocks of one batch, and as much as a uniform binding may have. */
const BLOCK_BYTES = 1 << 16;

function failure(message: string): VoluteError {
  return new VoluteError([{ severity: 'error', message }]);
}

export class Queue {
  readonly device: GPUDevice;
  /** Holds the argument blocks. */
  readonly blocks: GPUBuffer;
  /** An application that shares the device may submit at any time, and must find our work already there. */
  submitsAtOnce = false;
  readonly #blockBytes = new Uint8Array(BLOCK_BYTES);
  #blockEnd = 0;
  /** The names of this batch's kernels, for its errors. */
  readonly #kernels = new Set<string>();
  #encoder: GPUCommandEncoder | undefined;
  #pass: GPUComputePassEncoder | undefined;
  readonly #beforeSubmit = new Set<() => void>();
  readonly #afterSubmit: (() => void)[] = [];
  /** Checks and read-backs that a wait must see the end of. None rejects. */
  readonly #pending = new Set<Promise<unknown>>();
  #failure: VoluteError | undefined;
  #loss: VoluteError | undefined;
  #nextWait: Promise<void> | undefined;
  /** For each running timer, the durations of its passes. */
  readonly #timers = new Set<Promise<number>[]>();
  #timestamps: GPUQuerySet | undefined;

  constructor(device: GPUDevice) {
    this.device = device;
    this.blocks = device.createBuffer({ size: BLOCK_BYTES, usage: BufferUsage.Uniform | BufferUsage.CopyTarget });
    void device.lost.then(({ message }) => {
      this.#loss = failure(`the WebGPU device was lost${message && `: ${message}`}`);
    });
  }

  /** Runs `make`. If WebGPU then finds an error, the next wait fails with it, and `onChecked` is told. */
  checked<T>(action: string, make: () => T, onChecked?: (error: VoluteError | undefined) => void): T {
    for (const kind of ERROR_KINDS) this.device.pushErrorScope(kind);
    try {
      return make();
    } finally {
      const checks = Promise.all(ERROR_KINDS.map(() => this.device.popErrorScope()));
      this.include(
        checks.then((errors) => {
          const found = errors.find((error) => error);
          const error = found ? failure(`WebGPU could not ${action}: ${found.message.trim()}`) : undefined;
          this.#failure ??= error;
          onChecked?.(error);
        }),
      );
    }
  }

  /** Makes waits wait for it too. */
  include<T>(work: Promise<T>): Promise<T> {
    const settled: Promise<unknown> = work.catch(() => undefined).then(() => this.#pending.delete(settled));
    this.#pending.add(settled);
    return work;
  }

  /** For copies. */
  record(write: (encoder: GPUCommandEncoder) => void): void {
    this.#endPass();
    write(this.#openEncoder());
    if (this.submitsAtOnce) this.submit();
  }

  /** `write` gets the offset of the block in `blocks`. */
  dispatch(block: Uint8Array, write: (pass: GPUComputePassEncoder, blockOffset: number) => void, kernel = ''): void {
    if (this.#blockEnd + block.length > BLOCK_BYTES) this.submit();
    if (kernel) this.#kernels.add(kernel);
    const offset = block.length > 0 ? this.#blockEnd : 0;
    this.#blockBytes.set(block, offset);
    this.#blockEnd += roundUp(block.length, WIDEST_ALIGNMENT);
    this.#pass ??= this.#beginPass();
    write(this.#pass, offset);
    if (this.submitsAtOnce) this.submit();
  }

  /** Runs once, at the end of this batch, and may add to it. */
  beforeSubmit(action: () => void): void {
    this.#beforeSubmit.add(action);
    if (!this.#encoder) this.submit();
  }

  /** WebGPU keeps a destroyed object for the work that has been submitted, but refuses to submit more. */
  afterSubmit(action: () => void): void {
    if (this.#encoder) this.#afterSubmit.push(action);
    else action();
  }

  submit(): void {
    for (const action of this.#beforeSubmit) if (this.#beforeSubmit.delete(action)) action();
    this.#endPass();
    const encoder = this.#encoder;
    if (!encoder) return;
    this.#encoder = undefined;
    const action = this.#kernels.size > 0 ? `run kernel '${[...this.#kernels].join("' or '")}'` : 'copy memory';
    this.#kernels.clear();
    this.checked(action, () => {
      if (this.#blockEnd > 0) this.device.queue.writeBuffer(this.blocks, 0, this.#blockBytes, 0, this.#blockEnd);
      this.device.queue.submit([encoder.finish()]);
    });
    this.#blockEnd = 0;
    for (const action of this.#afterSubmit.splice(0)) action();
  }

  /** Gives `use` the bytes that `copy` puts in a buffer of that size. They last only for the call. */
  readBack<T>(
    size: number,
    copy: (encoder: GPUCommandEncoder, target: GPUBuffer) => void,
    use: (bytes: Uint8Array) => T,
  ): Promise<T> {
    const usage = BufferUsage.MapRead | BufferUsage.CopyTarget;
    const staging = this.checked(`allocate ${size} bytes to read through`, () =>
      this.device.createBuffer({ size, usage }),
    );
    this.record((encoder) => copy(encoder, staging));
    const mapped = new Promise((resolve) => this.afterSubmit(() => resolve(staging.mapAsync(MAP_READ))));
    const read = mapped.then(
      () => use(new Uint8Array(staging.getMappedRange())),
      (error: Error) =>
        Promise.reject(this.#loss ?? failure(`WebGPU could not read from the device: ${error.message}`)),
    );
    return this.include(read.finally(() => staging.destroy()));
  }

  /** As `readBack`, but what went wrong before it comes first. */
  read(
    size: number,
    copy: (encoder: GPUCommandEncoder, target: GPUBuffer) => void,
    use: (bytes: Uint8Array) => void,
  ): Promise<void> {
    const read = this.readBack(size, copy, use);
    return this.finish().then(() => read);
  }

  /** Launches in one turn share a batch, and the promise. */
  finish(): Promise<void> {
    this.#nextWait ??= Promise.resolve().then(async () => {
      this.#nextWait = undefined;
      this.submit();
      await Promise.all([this.device.queue.onSubmittedWorkDone().catch(() => undefined), ...this.#pending]);
      const error = this.#loss ?? this.#failure;
      this.#failure = undefined;
      if (error) throw error;
    });
    return this.#nextWait;
  }

  startTimer(): Timer {
    if (!this.device.features.has('timestamp-query')) return this.#startWallClock();
    const passes: Promise<number>[] = [];
    this.#endPass();
    this.#timers.add(passes);
    return {
      stop: async (): Promise<number> => {
        this.#endPass();
        this.#timers.delete(passes);
        await this.finish();
        return (await Promise.all(passes)).reduce((sum, milliseconds) => sum + milliseconds, 0);
      },
    };
  }

  #startWallClock(): Timer {
    this.submit();
    const now = (): number => performance.now();
    const start = this.device.queue.onSubmittedWorkDone().then(now, now);
    return { stop: () => this.finish().then(async () => now() - (await start)) };
  }

  #openEncoder(): GPUCommandEncoder {
    if (!this.#encoder) queueMicrotask(() => this.submit());
    this.#encoder ??= this.device.createCommandEncoder();
    return this.#encoder;
  }

  #beginPass(): GPUComputePassEncoder {
    if (this.#timers.size === 0) return this.#openEncoder().beginComputePass();
    const querySet = this.device.createQuerySet({ type: 'timestamp', count: 2 });
    this.#timestamps = querySet;
    return this.#openEncoder().beginComputePass({
      timestampWrites: { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 },
    });
  }

  #endPass(): void {
    const querySet = this.#timestamps;
    this.#pass?.end();
    this.#pass = this.#timestamps = undefined;
    if (!querySet) return;
    const size = 2 * BigUint64Array.BYTES_PER_ELEMENT;
    const resolved = this.device.createBuffer({ size, usage: BufferUsage.QueryResolve | BufferUsage.CopySource });
    const duration = this.readBack(
      size,
      (encoder, target) => {
        encoder.resolveQuerySet(querySet, 0, 2, resolved, 0);
        encoder.copyBufferToBuffer(resolved, 0, target, 0, size);
      },
      (bytes) => {
        const [start, end] = new BigUint64Array(bytes.slice().buffer);
        for (const spent of [querySet, resolved]) spent.destroy();
        return Math.max(0, Number(end - start)) / 1e6;
      },
    );
    for (const passes of this.#timers) passes.push(duration);
  }
}
