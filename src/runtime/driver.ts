// What each API implements. Everything that reaches a driver has been checked, and work runs in the order given.
import type { DeviceDescription } from '../target/device-description.ts';
import type { EntryPoint, ProgramVariable, Triple } from '../target/reflection.ts';
import type { ImageShape } from './image-shape.ts';
import type { DeviceInfo, KernelModule, LoadOptions, WebGpuObject } from './types.ts';

/** The devices of one API. A driver that was opened outlives `release`. */
export interface Adapters {
  readonly devices: readonly DeviceInfo[];
  open(index: number): Driver | Promise<Driver>;
  release(): void;
}

export interface Driver {
  /** What to compile for, where this runtime can launch more than another host of the device could. */
  readonly target?: DeviceDescription;
  /** New memory is zeroed. The size may be zero. */
  createBuffer(bytes: number): DriverBuffer;
  createImage(shape: ImageShape): DriverMemory;
  load(request: LoadRequest): Promise<DriverProgram>;
  /** Present on the emulator: whether it looks for bugs. */
  readonly checks?: boolean;
  /** Does for a compiled module what `load` does, on this thread. With it, kernels of IR can be compiled at their first launch. */
  loadCompiled?(request: CompiledRequest): DriverProgram;
  /** Present where the driver has a compiler for OpenCL C. */
  loadSource?(source: string, options: string, file: string | undefined): Promise<DriverProgram>;
  /** Present on WebGPU. From then on work is submitted as it is given. */
  shareDevice?(): WebGpuObject<'GPUDevice'>;
  adoptBuffer?(buffer: WebGpuObject<'GPUBuffer'>): DriverBuffer & { readonly size: number };
  /** Settles when all the work given so far is done. Cheap enough to call for each launch. */
  finish(): Promise<void>;
  /** Timers may overlap, and may run across waits. */
  startTimer(): Timer;
  close(): Promise<void>;
}

export interface Timer {
  /** Milliseconds that the device spends on the launches queued since the start. It is called once. */
  stop(): Promise<number>;
}

/** A buffer or an image. An image is always transferred whole. No transfer is empty, and any may be unaligned. */
export interface DriverMemory {
  readonly gpuBuffer?: WebGpuObject<'GPUBuffer'>;
  readonly gpuTexture?: WebGpuObject<'GPUTexture'>;
  /** Copies the bytes before it returns. */
  write(bytes: Uint8Array, offset: number): void;
  /** Nothing else holds `into` until the promise settles. */
  read(into: Uint8Array, offset: number): Promise<void>;
  /** Takes effect when queued work is done. */
  release(): void;
}

export interface DriverBuffer extends DriverMemory {
  /** The source may be this buffer, but the two ranges do not overlap. */
  copyFrom(source: BufferRange, offset: number): void;
}

/** Bytes of a buffer. As an argument it is aligned for the pointee only, and may be empty or overlap another. */
export interface BufferRange<Buffer extends DriverBuffer = DriverBuffer> {
  readonly buffer: Buffer;
  readonly offset: number;
  readonly size: number;
}

/** Each driver knows the formats that it takes, and imports the compiler only when it is given IR. */
export interface LoadRequest extends LoadOptions {
  /** A compiled module, its bare code, or LLVM IR. */
  readonly input: KernelModule | Uint8Array | string;
  /** For source that is not on disk. */
  readonly readSource?: (file: string) => string | undefined;
  /** Never throws. */
  readonly print: (text: string) => void;
}

export interface CompiledRequest extends LoadRequest {
  readonly input: KernelModule;
}

export interface LazyRequest {
  readonly ir: Uint8Array | string;
  readonly file: string | undefined;
  loadCompiled(module: KernelModule): DriverProgram;
}

export type VariableMemory = Pick<DriverMemory, 'write' | 'read'>;

export interface DriverProgram {
  readonly entryPoints: readonly EntryPoint[];
  /** Present where `entryPoints` would compile every kernel. Such a program has no constructors. */
  entryPoint?(name: string): EntryPoint;
  readonly variables?: readonly ProgramVariable[];
  /** Called once for each of `variables`, when it is first written or read. */
  variable?(variable: ProgramVariable): VariableMemory;
  /** For a kernel with a `stray-flag`: whether the launches queued since the last call set it. */
  takeStrayFlag?(): Promise<boolean>;
  /** Called once, when a kernel is first launched or prepared: the place for work that is that kernel's alone. */
  kernel(entry: EntryPoint): DriverKernel;
  release(): void;
}

export interface GroupLimits {
  readonly invocations: number;
  readonly size: Triple;
  readonly localBytes: number;
}

/** By the parameter's kind: a value's bytes, local memory's size, a sampler's `CLK_*` flags, a range or null, an image. */
export type BoundArgument = Uint8Array | number | BufferRange | null | DriverMemory;

export interface Launch {
  readonly dimensions: number;
  /** Never zero. */
  readonly global: Triple;
  /** Absent where the driver chooses. It need not divide `global`: the last group is then short. */
  readonly local: Triple | undefined;
  readonly offset: Triple;
  readonly pushConstants: Uint8Array | undefined;
}

/** The arguments, and the bytes of values among them, last only for the call. */
export interface DriverKernel {
  readonly limits: GroupLimits;
  /** Does the slow part of the first such launch on another thread. */
  prepare(launch: Launch, args: readonly BoundArgument[]): Promise<void>;
  launch(launch: Launch, args: readonly BoundArgument[]): void;
  /** For a driver where one launch can fail alone: called at the end of each, and gives the promise that the caller gets. */
  outcome?(done: Promise<void>): Promise<void>;
}
