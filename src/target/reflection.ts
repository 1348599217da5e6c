// What a host needs to know to launch a module's kernels. This is a stored format: see docs/vulkan-abi.md.

export type Triple = readonly [number, number, number];

export interface Reflection {
  readonly formatVersion: 1;
  readonly api: 'opencl' | 'vulkan' | 'webgpu';
  /** Such as `1.5`; empty for WGSL. */
  readonly spirvVersion: string;
  readonly capabilities: readonly string[];
  /** For WGSL: the WebGPU features that it needs. */
  readonly extensions: readonly string[];
  readonly entryPoints: readonly EntryPoint[];
  /** The program's own; those of the kernel ABI are named where they apply. */
  readonly specConstants: readonly SpecConstant[];
  /** The program-scope variables that a host can write and read. Absent where there are none. */
  readonly variables?: readonly ProgramVariable[];
  /** Vulkan kernel ABI: the initial contents of program-scope memory. */
  readonly programData?: ProgramData;
  /** Vulkan kernel ABI: one entry for each call of printf. */
  readonly printf?: readonly PrintfCall[];
}

export interface EntryPoint {
  readonly name: string;
  /** Present where `name` is mangled: `reduce<float, 256>`. */
  readonly sourceName?: string;
  /** In WGSL: the name of its function, which is another where WGSL does not allow this one. */
  readonly wgslName?: string;
  /** Such as `Kernel`, `GLCompute` or `Fragment`. */
  readonly executionModel: string;
  /** Present when the module fixes it. */
  readonly workGroupSize?: Triple;
  /** Present when the kernel is right only in sub-groups of this size. On Vulkan the host must ask for it. */
  readonly subGroupSize?: number;
  /** Present when the kernel has local memory for no more work-items than these in a work-group. */
  readonly maxWorkGroupItems?: number;
  /** Empty for a shader, which has bindings alone. */
  readonly arguments: readonly KernelArgument[];
  readonly bindings: readonly Binding[];
  /** Present on kernels that Volute compiled for Vulkan. */
  readonly abi?: KernelAbi;
}

export interface KernelArgument {
  readonly name: string;
  /** `buffer` is a global or constant pointer, `local` a local one; `value` is a scalar, vector or struct. */
  readonly kind: 'buffer' | 'local' | 'value' | 'image' | 'sampler' | 'opaque';
  /**
   * A value's type, or a pointer's element type where the source declares one: `i8`…`i64`, `u8`…`u64`, `f16`,
   * `f32`, `f64`, a vector such as `f32x4`, or `struct`. An integer of unknown signedness is `i`.
   */
  readonly type?: string;
  /** For a pointer of CUDA or HIP, whose code often casts it: the runtime takes an array of any type. */
  readonly typeIsHint?: true;
  /** Bytes of a value. */
  readonly size?: number;
  /** Of a struct, or of the struct that a pointer points to, where the module shows it. */
  readonly struct?: StructLayout;
  readonly image?: ImageDescription;
  /** Vulkan kernel ABI: the place in the argument block of a buffer's address, a value or a sampler's flags. */
  readonly offset?: number;
  /** Vulkan kernel ABI: the binding in descriptor set 0 of an image, or in version 2 of a buffer that is accessed. */
  readonly binding?: number;
  /** Vulkan kernel ABI: the 32-bit specialization constant that holds a local argument's size in bytes. */
  readonly sizeSpecId?: number;
}

export interface StructLayout {
  /** Empty where the module has none. */
  readonly name: string;
  readonly size: number;
  readonly alignment: number;
  readonly fields: readonly StructField[];
}

export interface StructField {
  /** `field0`, `field1` and so on where the module has no debug information. */
  readonly name: string;
  /** In bytes. */
  readonly offset: number;
  /** As in `KernelArgument.type`, or `bool`. A pointer is an unsigned integer. */
  readonly type: string;
  readonly struct?: StructLayout;
  /** Makes it an array of `type`, with the outermost length first. */
  readonly lengths?: readonly number[];
  /** Makes it a bit-field, from that bit of the byte at `offset`. */
  readonly bits?: { readonly offset: number; readonly size: number };
  /** It shares its bytes with other fields. */
  readonly inUnion?: true;
}

export interface ImageDescription {
  readonly dimension: '1d' | '2d' | '3d' | 'buffer';
  readonly arrayed: boolean;
  readonly access: 'read' | 'write' | 'read-write';
}

export interface Binding {
  readonly name: string;
  readonly set: number;
  readonly binding: number;
  /** For an array of descriptors: how many, or 0 if the module does not say. */
  readonly count?: number;
  readonly kind:
    | 'storage-buffer'
    | 'uniform-buffer'
    | 'sampled-image'
    | 'storage-image'
    | 'combined-image-sampler'
    | 'sampler'
    | 'uniform-texel-buffer'
    | 'storage-texel-buffer'
    | 'input-attachment'
    | 'acceleration-structure';
}

export interface KernelAbi {
  /** 1: buffers are device addresses. 2: they are descriptors; see docs/vulkan-portable.md. */
  readonly version: 1 | 2;
  /** Bytes in the argument block. */
  readonly blockSize: number;
  /**
   * `push`: the block is the push constants. `address`: the push constants are the block's device address.
   * `uniform`: the block is a uniform buffer at `blockBinding`.
   */
  readonly blockPassing: 'push' | 'address' | 'uniform';
  readonly blockBinding?: number;
  /** Version 2: the storage buffers. */
  readonly buffers?: readonly BufferBinding[];
  /** Version 2: the width of an address, in the block and in memory. */
  readonly pointerBits?: 32 | 64;
  /** The 32-bit specialization constants that hold the work-group size. A host always sets them. */
  readonly workGroupSizeSpecIds: Triple;
  /** Present if a launch can be cut into several dispatches. A host that does not do so can ignore it. */
  readonly parts?: LaunchParts;
  /** Present if the kernel is faster with some arguments at round numbers. A host can ignore it. */
  readonly multiples?: Multiples;
  /** Bytes of local memory that the kernel declares, without its local arguments. */
  readonly localBytes: number;
  /** Further bytes of local memory for each work-item of a group. */
  readonly localBytesPerItem?: number;
  /** What the host writes into the block beside the arguments. Only what the kernel uses is listed. */
  readonly implicit: readonly ImplicitArgument[];
  /** Only for a target with the feature `hostSamplers`. */
  readonly samplers?: readonly SamplerBinding[];
}

/** A combined image sampler in set 0. */
export interface SamplerBinding {
  readonly binding: number;
  /** An index in `arguments`. */
  readonly image: number;
  /** The sampler: either OpenCL C's `CLK_*` flags, or the index of the argument that has them. */
  readonly flags?: number;
  readonly argument?: number;
}

/** What a dispatch is told of the launch that it is part of: its own first group, and the launch's sizes. */
export const PART_CONSTANTS = ['firstGroup', 'groups', 'globalSize', 'groupSize'] as const;

export type PartConstant = (typeof PART_CONSTANTS)[number];

/** Gives the 32-bit specialization constants of those that the kernel reads. All are zero for a whole launch. */
export interface LaunchParts extends Readonly<Partial<Record<PartConstant, Triple>>> {
  /** Whether the kernel asks for the size or the number of its groups. */
  readonly readsGroupSize: boolean;
}

export function partSpecIds(parts: LaunchParts | undefined): number[] {
  return PART_CONSTANTS.flatMap((constant) => parts?.[constant] ?? []);
}

/** A host may set bit n of the 32-bit specialization constant if the nth condition holds. It is zero by default. */
export interface Multiples {
  readonly specId: number;
  /** Each says that an integer argument, or a buffer's address, is a multiple of a power of two. */
  readonly conditions: readonly { readonly argument: number; readonly multiple: number }[];
}

export interface BufferBinding {
  readonly binding: number;
  readonly access: 'read' | 'read-write';
}

/** Version 2, by `pointerBits`: an address is a buffer's number, shifted left by this, plus an offset in bytes. */
export const BUFFER_OFFSET_BITS = { 32: 27, 64: 32 } as const;

/** Those from 1 to this fit a 32-bit address. The rest stand for local and private memory. */
export const NARROW_BUFFER_NUMBERS = 27;

export const ATOMIC_LOCKS_BYTES = 4096;

export interface ImplicitArgument {
  /**
   * `global-offset`: three u32. `work-dim`: u32. `program-data`, `printf-buffer`: a device address.
   * `image-format`: two u32, OpenCL's channel order and channel data type (`CL_RGBA`, `CL_FLOAT`).
   * `atomic-locks`: the address of ATOMIC_LOCKS_BYTES zeroed bytes, which all the launches of a module share.
   * `stray-flag`: the address of a zeroed u32, which is set if a pointer leads into none of the kernel's buffers.
   * `buffer-start`: u32, where a buffer starts in a binding that it shares with others.
   */
  readonly kind:
    | 'global-offset'
    | 'work-dim'
    | 'program-data'
    | 'printf-buffer'
    | 'image-format'
    | 'atomic-locks'
    | 'stray-flag'
    | 'buffer-start';
  readonly offset: number;
  /** For `image-format` and `buffer-start`: an index in `arguments`. */
  readonly argument?: number;
  /** Version 2: the binding of a buffer that is accessed. */
  readonly binding?: number;
}

export interface SpecConstant {
  readonly id: number;
  readonly name: string;
  /** `bool`, or a scalar type as in `KernelArgument.type`. */
  readonly type: string;
  /** As text, so that 64-bit and non-finite values survive JSON. */
  readonly default: string;
}

export interface ProgramVariable {
  readonly name: string;
  /** Present where `name` is mangled: `filter::weights`. */
  readonly sourceName?: string;
  /** The scalar type that it consists of, as in `KernelArgument.type`, or `struct` if it has several. */
  readonly type: string;
  /** In bytes. */
  readonly size: number;
  /** Vulkan kernel ABI: its place in the program data. */
  readonly offset?: number;
}

export interface ProgramData {
  readonly size: number;
  /** The buffer's device address is a multiple of this. */
  readonly alignment: number;
  /** Base64 of the first bytes; the rest are zero. */
  readonly bytes: string;
  /** Offsets of u64 values to which the host adds the buffer's device address. */
  readonly relocations: readonly number[];
}

/**
 * The printf buffer starts with two u32: the bytes of records written so far (the host zeroes it; it may pass the
 * capacity), and the capacity. A record is the u32 index of its call, then each argument padded to four bytes.
 * A record that does not fit is left out; if its first word fits, that word is 0xffffffff.
 */
export interface PrintfCall {
  readonly format: string;
  /**
   * Types as in `KernelArgument.type`, lanes packed; `string` is a u32 index into `strings`. `text` is an i32
   * length, or -1 for null, and then that many bytes.
   */
  readonly argumentTypes: readonly string[];
  readonly strings: readonly string[];
}

/** The part of the reflection that a Vulkan module carries as JSON, since its instructions do not show it. */
export interface EmbeddedReflection extends Pick<Reflection, 'formatVersion' | 'variables' | 'programData' | 'printf'> {
  readonly entryPoints: readonly Pick<EntryPoint, 'name' | 'workGroupSize' | 'subGroupSize' | 'arguments' | 'abi'>[];
}

/** The JSON is the text after this prefix in each OpString that has it, joined in order. */
export const EMBEDDED_REFLECTION_PREFIX = 'volute.reflection:';

/** An OpenCL module has `maxWorkGroupItems` in an OpString: this, the number, a colon and the kernel's name. */
export const MAX_ITEMS_PREFIX = 'volute.max-work-group-items:';

/** A variable that a compiler made, such as HIP's mark on each file, is no `ProgramVariable`. */
export function isCompilersOwn(name: string): boolean {
  return /^(__|llvm\.|_ZZ|_Z[GT]|$)/.test(name);
}

/** What messages call a kernel: a C++ kernel's symbol would mean little to its author. */
export function shownName({ name, sourceName }: EntryPoint): string {
  return sourceName ?? name;
}

export const INITIALIZER = 'volute.initialize';

/**
 * Whether the kernel runs the constructors of program-scope objects. A host launches each such kernel once, with one
 * work-item and no arguments, before any other. The second form of name is clang's.
 */
export function isInitializer(name: string): boolean {
  return name.startsWith(INITIALIZER) || /^_GLOBAL__(sub_)?I_/.test(name);
}

/** A shader's arguments: its descriptors in order, of which an array has several. Variables that alias count once. */
export function descriptorsOf({ bindings }: EntryPoint): (Binding & { readonly element: number })[] {
  const distinct = new Map(bindings.map((binding) => [`${binding.set} ${binding.binding}`, binding]));
  return [...distinct.values()]
    .sort((a, b) => a.set - b.set || a.binding - b.binding)
    .flatMap((binding) =>
      Array.from({ length: binding.count ?? 1 }, (_, element) => {
        const name = binding.count ? `${binding.name}[${element}]` : binding.name;
        return { ...binding, name, element };
      }),
    );
}
