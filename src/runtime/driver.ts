// What each API implements. Everything that reaches a driver has been checked, and work runs in the order given.
import type { EntryPoint, Reflection, Triple } from '../target/reflection.ts';
import type { ImageShape } from './image-shape.ts';
import type { DeviceInfo } from './types.ts';

/** The devices of one API. A driver that was opened outlives `release`. */
export interface Adapters {
  readonly devices: readonly DeviceInfo[];
  open(index: number): Driver;
  release(): void;
}

export interface Driver {
  /** New memory is zeroed. */
  createBuffer(bytes: number): DriverMemory;
  createImage(shape: ImageShape): DriverMemory;
  loadBinary(module: BinaryModule): Promise<DriverProgram>;
  loadSource(source: string, options: string, file: string | undefined): Promise<DriverProgram>;
  /** Settles when all the work given so far is done. Cheap enough to call for each launch. */
  finish(): Promise<void>;
  /** Milliseconds that the device spends on the launches that `work` queues. */
  time(work: () => void): Promise<number>;
  close(): Promise<void>;
}

/** A buffer or an image. An image is always transferred whole. */
export interface DriverMemory {
  /** Copies the bytes before it returns. */
  write(bytes: Uint8Array, offset: number): void;
  read(into: Uint8Array, offset: number): Promise<void>;
  /** Takes effect when queued work is done. */
  release(): void;
}

export interface BinaryModule {
  readonly binary: Uint8Array;
  readonly reflection: Reflection;
  readonly file: string | undefined;
  readonly print: (text: string) => void;
}

export interface DriverProgram {
  readonly entryPoints: readonly EntryPoint[];
  kernel(entry: EntryPoint): DriverKernel;
  release(): void;
}

export interface GroupLimits {
  readonly invocations: number;
  readonly size: Triple;
  readonly localBytes: number;
}

/** A value's bytes, the size of local memory, a sampler's `CLK_*` flags, memory, or a null pointer. */
export type BoundArgument = Uint8Array | number | DriverMemory | null;

export interface Launch {
  readonly dimensions: number;
  readonly global: Triple;
  /** Absent where the driver chooses. */
  readonly local: Triple | undefined;
  readonly offset: Triple;
  readonly pushConstants: Uint8Array | undefined;
}

export interface DriverKernel {
  readonly limits: GroupLimits;
  /** Does the slow part of the first such launch on another thread. */
  prepare(launch: Launch, args: readonly BoundArgument[]): Promise<void>;
  launch(launch: Launch, args: readonly BoundArgument[]): void;
}
