// The named targets. Each allows what its specification requires or makes optional, as `spirv-val --target-env` does.
import { Capability } from '../spirv/enums.generated.ts';
import { capabilityClosure } from '../spirv/grammar.ts';
import { Version, versionText } from '../spirv/version.ts';
import { OPENCL_1_2_FEATURES } from './features.ts';
import type { ResourceLimits } from './resource-limits.ts';

export interface Preset {
  readonly name: string;
  readonly api: 'opencl' | 'vulkan' | 'webgpu' | 'unknown';
  readonly version: Version;
  readonly limits?: Partial<ResourceLimits>;
  readonly features?: readonly string[];
  /** Beyond SPIR-V's core: those that every device of the API's version has. */
  readonly requiredExtensions?: readonly string[];
  /** Asked only about capabilities in the core of `version`; an extension brings its own. */
  allows(capability: Capability): boolean;
}

const OPENCL_1_2: readonly Capability[] = [
  Capability.Kernel,
  Capability.Addresses,
  Capability.Linkage,
  Capability.Vector16,
  Capability.Int8,
  Capability.Int16,
  Capability.Int64,
  Capability.Float16Buffer,
  Capability.Float16,
  Capability.Float64,
  Capability.ImageBasic,
  Capability.LiteralSampler,
  Capability.Sampled1D,
  Capability.Image1D,
  Capability.SampledBuffer,
  Capability.ImageBuffer,
];

const OPENCL_2_0: readonly Capability[] = [
  ...OPENCL_1_2,
  Capability.ImageReadWrite,
  Capability.Pipes,
  Capability.Groups,
  Capability.DeviceEnqueue,
  Capability.GenericPointer,
];

const OPENCL_2_2: readonly Capability[] = [...OPENCL_2_0, Capability.SubgroupDispatch, Capability.PipeStorage];

const OPENCL_3_0: readonly Capability[] = [
  ...OPENCL_2_2,
  Capability.Int64Atomics,
  Capability.ImageMipmap,
  Capability.NamedBarrier,
];

/** With all that implicitly declare one of them. */
const NOT_IN_VULKAN: readonly Capability[] = [
  Capability.Kernel,
  Capability.Addresses,
  Capability.Linkage,
  Capability.Groups,
  Capability.AtomicStorage,
  Capability.SampledRect,
  Capability.UniformDecoration,
];

/** What a compute shader may use on every device of Vulkan 1.1. */
const PORTABLE: readonly Capability[] = [
  Capability.Matrix,
  Capability.Shader,
  Capability.Sampled1D,
  Capability.Image1D,
  Capability.SampledBuffer,
  Capability.ImageBuffer,
  Capability.ImageQuery,
  Capability.StorageImageExtendedFormats,
  Capability.GroupNonUniform,
];

function declaresNoneOf(capability: Capability, barred: readonly Capability[]): boolean {
  const declared = capabilityClosure([capability]);
  return !barred.some((other) => declared.has(other));
}

function openCl(name: string, version: Version, capabilities: readonly Capability[]): Preset {
  return { name, api: 'opencl', version, allows: (capability) => capabilities.includes(capability) };
}

function vulkan(name: string, version: Version): Preset {
  return { name, api: 'vulkan', version, allows: (capability) => declaresNoneOf(capability, NOT_IN_VULKAN) };
}

function bare(version: Version): Preset {
  return { name: `spv${versionText(version)}`, api: 'unknown', version, allows: () => true };
}

/** OpenCL at whatever version the module turns out to need. */
export const DEFAULT_PRESET: Preset = {
  name: 'opencl',
  api: 'opencl',
  version: Version.V1_6,
  allows: (capability) => declaresNoneOf(capability, [Capability.Matrix]),
};

/** From older to newer within each API, so that the first that fits is the one to suggest. */
export const PRESETS: readonly Preset[] = [
  { ...openCl('opencl1.2', Version.V1_0, OPENCL_1_2), features: OPENCL_1_2_FEATURES },
  openCl('opencl2.0', Version.V1_0, OPENCL_2_0),
  openCl('opencl2.1', Version.V1_0, OPENCL_2_0),
  openCl('opencl2.2', Version.V1_2, OPENCL_2_2),
  openCl('opencl3.0', Version.V1_2, OPENCL_3_0),
  DEFAULT_PRESET,
  ...[Version.V1_0, Version.V1_1, Version.V1_2, Version.V1_3, Version.V1_4, Version.V1_5, Version.V1_6].map(bare),
  {
    name: 'vulkan-portable',
    api: 'vulkan',
    version: Version.V1_3,
    limits: { maxPerStageDescriptorStorageBuffers: 4 },
    allows: (capability) => PORTABLE.includes(capability),
  },
  vulkan('vulkan1.2', Version.V1_5),
  vulkan('vulkan1.3', Version.V1_6),
  { ...vulkan('vulkan1.4', Version.V1_6), requiredExtensions: ['SPV_KHR_float_controls2'] },
  {
    name: 'webgpu',
    api: 'webgpu',
    version: Version.V1_3,
    limits: { maxPerStageDescriptorStorageBuffers: 8 },
    allows: (capability) => [Capability.Matrix, Capability.Shader, Capability.ImageQuery].includes(capability),
  },
];
