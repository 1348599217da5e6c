// Runs commands in order. Those recorded in one turn of the event loop go to the device together.
import type { Handle } from '../native.ts';
import { ACCESS_READ_WRITE, vk, WORK_STAGES } from './api.ts';
import { Batch, type Staging } from './batch.ts';
import type { Context } from './context.ts';

/** After this many, the device starts on a batch while the host records the next. */
const BATCH_COMMANDS = 512;
const SPARE_BATCHES = 4;
const STAGE_HOST = 0x4000;

/** A VkMemoryBarrier, laid out by hand because every launch passes it. */
const MEMORY_BARRIER = Uint32Array.of(46, 0, 0, 0, ACCESS_READ_WRITE, ACCESS_READ_WRITE);

interface Recording {
  readonly batch: Batch;
  count: number;
  /** Why it could not be submitted. */
  failure?: unknown;
  /** Each records a last command. */
  readonly closers: Set<() => void>;
  /** Each takes a result from the device. */
  readonly readers: (() => void)[];
  /** Work on other threads, which ends before the batch counts as done. */
  readonly included: Promise<void>[];
}

export class Queue {
  /** Each may record a command just before a launch. */
  readonly launchListeners = new Set<(commands: Handle) => void>();
  readonly #context: Context;
  readonly #handle: Handle;
  readonly #spare: Batch[] = [];
  #recording: Recording | undefined;
  /** Settles when the newest batch is done. After a failure it stays rejected. */
  #done: Promise<void> = Promise.resolve();
  /** What waits to be freed until the newest batch is done; absent while the queue is idle. */
  #cleanups: (() => void)[] | undefined;

  constructor(context: Context) {
    const handle = new BigUint64Array(1);
    vk.vkGetDeviceQueue(context.device, context.queueFamily, 0, handle);
    this.#context = context;
    this.#handle = handle[0];
  }

  /** The batch in which to record one command, which will run after all before it. */
  next(): Batch {
    if (this.#recording && this.#recording.count >= BATCH_COMMANDS) this.#submit(this.#recording);
    const recording = this.#recording ?? this.#begin();
    recording.count++;
    this.#barrier(recording.batch, WORK_STAGES);
    return recording.batch;
  }

  nextLaunch(): Batch {
    const batch = this.next();
    for (const listener of this.launchListeners) listener(batch.commands);
    return batch;
  }

  /** The batch being recorded, for a command that belongs with those in it. */
  current(): Batch {
    return (this.#recording ?? this.#begin()).batch;
  }

  upload(bytes: Uint8Array, copy: (commands: Handle, from: Staging) => void): void {
    const batch = this.next();
    const staging = batch.stage(bytes.length);
    staging.bytes.set(bytes);
    copy(batch.commands, staging);
  }

  /** `read` is called before `done` settles, with bytes that last only for the call. */
  download(size: number, copy: (commands: Handle, to: Staging) => void, read: (bytes: Uint8Array) => void): void {
    const batch = this.next();
    const staging = batch.stage(size);
    copy(batch.commands, staging);
    this.afterRun(() => read(staging.bytes));
  }

  /** Has `read` called when the batch being recorded has run, before `done` settles. */
  afterRun(read: () => void): void {
    this.#recording?.readers.push(read);
  }

  /** Has `record` called once, at the end of the batch being recorded. */
  beforeSubmit(record: () => void): void {
    this.#recording?.closers.add(record);
  }

  /** Calls `cleanup` when the device no longer uses what has been recorded so far. */
  whenUnused(cleanup: () => void): void {
    if (this.#cleanups) this.#cleanups.push(cleanup);
    else cleanup();
  }

  /** Counts work on another thread as queued, so that nothing that it uses is freed under it. */
  include(work: Promise<void>): Promise<void> {
    (this.#recording ?? this.#begin()).included.push(work);
    return work;
  }

  done(): Promise<void> {
    return this.#done;
  }

  async close(): Promise<void> {
    await this.#done.catch(() => undefined);
    for (const batch of this.#spare.splice(0)) batch.destroy();
  }

  #barrier(batch: Batch, stages: number): void {
    vk.vkCmdPipelineBarrier(batch.commands, WORK_STAGES, stages, 0, 1, MEMORY_BARRIER, 0, null, 0, null);
  }

  #begin(): Recording {
    const batch = this.#spare.pop() ?? new Batch(this.#context);
    batch.begin();
    this.#recording = { batch, count: 0, closers: new Set(), readers: [], included: [] };
    this.#cleanups = [];
    this.#done = this.#complete(this.#recording, this.#done, this.#cleanups);
    // Nobody need await a launch: a failure comes out at the next wait.
    this.#done.catch(() => undefined);
    return this.#recording;
  }

  #submit(recording: Recording): void {
    try {
      recording.count = 0;
      for (const record of recording.closers) record();
      this.#barrier(recording.batch, STAGE_HOST);
      recording.batch.submit(this.#handle);
    } catch (error) {
      recording.failure = error;
    }
    this.#recording = undefined;
  }

  async #complete(recording: Recording, earlier: Promise<void>, cleanups: (() => void)[]): Promise<void> {
    const { batch } = recording;
    let reusable = false;
    // Lets the caller's turn go on recording.
    await undefined;
    try {
      if (this.#recording === recording) this.#submit(recording);
      if (recording.failure) throw recording.failure;
      // One wait at a time, so that a device takes one worker thread.
      await earlier.finally(() => batch.wait());
      for (const read of recording.readers) read();
      batch.reset();
      reusable = true;
    } finally {
      await Promise.allSettled([earlier, ...recording.included]);
      if (reusable && this.#spare.length < SPARE_BATCHES) this.#spare.push(batch);
      else batch.destroy();
      if (this.#cleanups === cleanups) this.#cleanups = undefined;
      for (const cleanup of cleanups) cleanup();
    }
  }
}
