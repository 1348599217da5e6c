// The plain data that passes through the runtime's API.
import type { DeviceDescription } from '../target/device-description.ts';
import type { Reflection } from '../target/reflection.ts';
import type { DeviceBuffer, StructBuffer } from './buffer.ts';
import type { Finding } from './findings.ts';
import type { DeviceImage } from './image.ts';

export type Api = 'vulkan' | 'opencl' | 'webgpu' | 'emulator';

/** One of WebGPU's objects, with its own type in a program that has WebGPU's types. */
export type WebGpuObject<Name extends string> =
  typeof globalThis extends Record<Name, { prototype: infer Instance }> ? Instance : object;

/** Other devices ignore these. */
export interface EmulatorOptions {
  /** Whether it looks for a kernel's bugs. Default: true. */
  readonly checks?: boolean;
  /** The instructions that a work-group may run in loops before one counts as endless. Default: 1e9. */
  readonly stepLimit?: number;
  /** For kernels that require none. Default: 32. */
  readonly subGroupSize?: number;
  /** Hears of each finding once. A launch is then rejected only if a finding has ended it. */
  readonly onFinding?: (finding: Finding) => void;
  /** Gives the text of a source file, for the line in a finding. Default: the file system, where there is one. */
  readonly readSource?: (file: string) => string | undefined;
}

export interface DeviceChoice extends EmulatorOptions {
  readonly api?: Api;
  /** A part of the device's or the driver's name, in any case. */
  readonly name?: string;
  /** As in `DeviceInfo`. */
  readonly index?: number;
  /** The application's own WebGPU device, to use in place of a new one. */
  readonly gpuDevice?: WebGpuObject<'GPUDevice'>;
}

export interface DeviceInfo {
  readonly api: Api;
  /** The place among the devices of its API. */
  readonly index: number;
  readonly name: string;
  readonly kind: 'discrete-gpu' | 'integrated-gpu' | 'cpu' | 'other';
  readonly driver: string;
  /** The API's version, such as `1.3`. */
  readonly version: string;
  /** The named target that the device supports, such as `vulkan1.3`. Absent where it cannot load SPIR-V. */
  readonly target?: string;
  /** Exactly what it supports, as a `target` for `compile`. Absent where it cannot load SPIR-V. */
  readonly description?: DeviceDescription;
}

export type TypedArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

export interface ArrayType<T extends TypedArray = TypedArray> {
  new (length: number): T;
  readonly BYTES_PER_ELEMENT: number;
  readonly name: string;
}

/** For a global or constant pointer. A typed array is copied to the device, and back if the kernel changes it. */
export type BufferArgument<T extends TypedArray = TypedArray> = DeviceBuffer<T> | T | null;

/** For a local pointer: the memory that each work-group gets. */
export interface LocalArgument {
  readonly localBytes: number;
}

export type VectorArgument<Lanes extends number, Lane = number> =
  (readonly Lane[] & { readonly length: Lanes }) | TypedArray;

/** A struct as an object, or its bytes, laid out as OpenCL C lays them out. */
export type StructArgument<Struct extends object = never> = Struct | ArrayBufferView;

/** For a pointer to structs. An array of objects is copied as a typed array is. */
export type StructsArgument<Struct extends object> = StructBuffer<Struct> | Struct[] | BufferArgument;

export interface Sampler {
  readonly filter: 'nearest' | 'linear';
  /** Default: `clamp-to-edge`. `clamp` gives the border colour. */
  readonly addressing?: 'none' | 'clamp-to-edge' | 'clamp' | 'repeat' | 'mirrored-repeat';
  /** Whether coordinates run from 0 to 1. Default: false. */
  readonly normalized?: boolean;
}

export type Argument =
  | number
  | bigint
  | boolean
  | readonly (number | bigint)[]
  | BufferArgument
  | LocalArgument
  | StructArgument<object>
  | DeviceImage
  | Sampler;

/** Each kernel's name with the tuple of its arguments, as `volute reflect --typescript` writes it. */
export type KernelSignatures = Record<string, readonly Argument[]>;

/** What `compile` returns and the bundler plugin exports. */
export interface KernelModule<Kernels extends KernelSignatures = KernelSignatures> {
  readonly binary: Uint8Array;
  readonly reflection?: Reflection;
  /** Never set: it carries the signatures to `Device.load`. */
  readonly signatures?: Kernels;
}

export type Extent = number | readonly number[];

/** `AbortSignal`, which a project without the DOM's or Node's types does not have. */
type Signal = typeof globalThis extends { AbortSignal: { prototype: infer Instance } } ? Instance : never;

export interface WaitOptions {
  /** Ends the wait with the signal's reason. Work that has been queued still runs. */
  readonly signal?: Signal;
}

export interface LaunchOptions extends LaunchSettings {
  /** Work-items in one, two or three dimensions. */
  readonly global: Extent;
}

export interface GroupLaunchOptions extends LaunchSettings {
  /** Work-groups in one, two or three dimensions: CUDA's grid. */
  readonly groups: Extent;
}

export type AnyLaunchOptions = LaunchOptions | GroupLaunchOptions;

interface LaunchSettings extends WaitOptions {
  /** Work-items in a group. Where it does not divide `global`, the last group is short. Default: one that suits. */
  readonly local?: Extent;
  /** The first global id. */
  readonly offset?: Extent;
  /** For a compute shader that declares push constants. */
  readonly pushConstants?: ArrayBufferView;
}

/** What `compileSource` of `volute/source` gives when it has no target. */
export interface SourceModule {
  readonly file: string;
  compile(options: { readonly target: DeviceDescription }): Promise<KernelModule>;
  /** The bitcode that `compile` starts from; nothing if it also has options that the bitcode does not carry. */
  irFor(target: DeviceDescription): Promise<Uint8Array | undefined>;
  /** Bitcode with source lines, and unoptimized if it is to be checked. */
  emulatorIr(checks: boolean): Promise<Uint8Array>;
  /** The text of the source or of a header. */
  readText(file: string): string | undefined;
}

export interface LoadOptions {
  /** The input's name in diagnostics. */
  readonly file?: string;
  /** For LLVM IR: compiles only these kernels and what they reach. */
  readonly kernels?: readonly string[];
  /** Values for specialization constants, by name or by id. */
  readonly specConstants?: Readonly<Record<string, number | bigint | boolean>>;
  /** Receives the text of printf on Vulkan. Default: standard output, where OpenCL drivers always write it. */
  readonly print?: (text: string) => void;
}

export type Channels = 'r' | 'rg' | 'rgba' | 'bgra';

export type ChannelType = `${'unorm' | 'snorm'}${8 | 16}` | `${'i' | 'u'}${8 | 16 | 32}` | 'f16' | 'f32';

export interface ImageOptions {
  readonly width: number;
  /** Makes it two-dimensional. */
  readonly height?: number;
  /** Makes it three-dimensional. */
  readonly depth?: number;
  /** Makes it an array of one- or two-dimensional images. */
  readonly layers?: number;
  /** Makes a one-dimensional image an `image1d_buffer_t`. */
  readonly buffer?: boolean;
  /** Default: `rgba`. */
  readonly channels?: Channels;
  /** Default: `f32`. */
  readonly type?: ChannelType;
}
