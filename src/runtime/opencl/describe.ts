// What an OpenCL device is and what it can do.

import type { DeviceDescription } from '../../target/device-description.ts';
import type { ResourceLimits } from '../../target/resource-limits.ts';
import type { GroupLimits } from '../driver.ts';
import type { Handle } from '../native.ts';
import type { DeviceInfo } from '../types.ts';
import { cl, infoNumbers, infoText } from './api.ts';

export interface OpenClDevice {
  readonly handle: Handle;
  readonly info: DeviceInfo;
  readonly limits: GroupLimits;
  /** In bytes. */
  readonly subBufferAlignment: number;
  /** Coarse-grained shared virtual memory. */
  readonly hasSharedMemory: boolean;
}

const PLATFORM_NAME = 0x902;
const QUERY = {
  type: 0x1000,
  invocations: 0x1004,
  groupSize: 0x1005,
  images: 0x1016,
  baseAlignmentBits: 0x1019,
  localBytes: 0x1023,
  name: 0x102b,
  driverVersion: 0x102d,
  version: 0x102f,
  extensions: 0x1030,
  unifiedMemory: 0x1035,
  readWriteImages: 0x104c,
  onDeviceQueues: 0x1051,
  sharedMemory: 0x1053,
  pipeArguments: 0x1055,
  intermediateLanguages: 0x105b,
  subGroups: 0x105c,
  workGroupFunctions: 0x1068,
  genericAddressSpace: 0x1069,
  subGroupSizes: 0x4108,
} as const;

const TYPE_CPU = 2;
const TYPE_GPU = 4;
const SHARED_COARSE_GRAIN = 1;

const ALWAYS = ['Kernel', 'Addresses', 'Linkage', 'Vector16', 'Int8', 'Int16', 'Int64', 'Float16Buffer'];

/** The SPIR-V capabilities that a device has if the query gives more than zero. */
const BY_QUERY: Readonly<Partial<Record<keyof typeof QUERY, readonly string[]>>> = {
  images: ['ImageBasic', 'LiteralSampler', 'Sampled1D', 'Image1D', 'SampledBuffer', 'ImageBuffer'],
  readWriteImages: ['ImageReadWrite'],
  onDeviceQueues: ['DeviceEnqueue', 'SubgroupDispatch'],
  pipeArguments: ['Pipes'],
  subGroups: ['Groups'],
  workGroupFunctions: ['Groups'],
  genericAddressSpace: ['GenericPointer'],
};

/** What OpenCL 2 always has; from 3.0 on there are queries for these. */
const OPENCL_2 = ['Groups', 'GenericPointer'];

/** The SPIR-V capabilities and extensions that an OpenCL extension allows. */
const BY_EXTENSION: Readonly<Record<string, readonly string[]>> = {
  cl_khr_fp16: ['Float16'],
  cl_khr_fp64: ['Float64'],
  cl_khr_int64_base_atomics: ['Int64Atomics'],
  cl_khr_mipmap_image: ['ImageMipmap'],
  cl_khr_subgroups: ['Groups'],
  cl_khr_subgroup_non_uniform_vote: ['GroupNonUniformVote'],
  cl_khr_subgroup_ballot: ['GroupNonUniformBallot'],
  cl_khr_subgroup_non_uniform_arithmetic: ['GroupNonUniformArithmetic'],
  cl_khr_subgroup_shuffle: ['GroupNonUniformShuffle'],
  cl_khr_subgroup_shuffle_relative: ['GroupNonUniformShuffleRelative'],
  cl_khr_subgroup_clustered_reduce: ['GroupNonUniformClustered'],
  cl_khr_spirv_linkonce_odr: ['SPV_KHR_linkonce_odr'],
  cl_khr_spirv_no_integer_wrap_decoration: ['SPV_KHR_no_integer_wrap_decoration'],
  cl_khr_extended_bit_ops: ['BitInstructions', 'SPV_KHR_bit_instructions'],
  cl_ext_float_atomics: [
    'AtomicFloat32AddEXT',
    'AtomicFloat64AddEXT',
    'AtomicFloat32MinMaxEXT',
    'AtomicFloat64MinMaxEXT',
    'SPV_EXT_shader_atomic_float_add',
    'SPV_EXT_shader_atomic_float_min_max',
  ],
  cl_intel_spirv_subgroups: [
    'SubgroupShuffleINTEL',
    'SubgroupBufferBlockIOINTEL',
    'SubgroupImageBlockIOINTEL',
    'SPV_INTEL_subgroups',
  ],
};

/** The newest named target that asks for no later SPIR-V than the device loads. */
function targetName(version: string, spirvVersion: string): string {
  const newest = spirvVersion >= '1.2' ? '3.0' : '2.1';
  return `opencl${version < newest ? version : newest}`;
}

/** Of the sizes that a kernel may require. PoCL lists every number. */
function subGroupLimits(listed: readonly number[]): Partial<ResourceLimits> {
  const sizes = listed.filter((size) => Number.isInteger(Math.log2(size)));
  return sizes.length > 0
    ? { minSubgroupSize: Math.min(...sizes), maxSubgroupSize: Math.max(...sizes) }
    : { subgroupSize: 1 };
}

export function describeDevice(platform: Handle, handle: Handle, index: number): OpenClDevice {
  const text = (query: keyof typeof QUERY): string => infoText(cl.clGetDeviceInfo, handle, QUERY[query]);
  const numbers = (query: keyof typeof QUERY): number[] => infoNumbers(cl.clGetDeviceInfo, handle, QUERY[query]);
  const [x, y, z] = numbers('groupSize');
  const limits: GroupLimits = {
    invocations: numbers('invocations')[0],
    size: [x, y, z],
    localBytes: numbers('localBytes')[0],
  };
  const [type] = numbers('type');
  const gpu = numbers('unifiedMemory')[0] ? 'integrated-gpu' : 'discrete-gpu';
  const kind = type & TYPE_GPU ? gpu : type & TYPE_CPU ? 'cpu' : 'other';
  const name = text('name');
  const version = /\d\.\d/.exec(text('version'))?.[0] ?? '1.2';
  const driver = `${infoText(cl.clGetPlatformInfo, platform, PLATFORM_NAME)} ${text('driverVersion')}`;
  const info: DeviceInfo = { api: 'opencl', index, name, kind, driver, version };
  const spirvVersion = text('intermediateLanguages')
    .match(/(?<=SPIR-V_)1\.[0-6]/g)
    ?.sort()
    .at(-1);
  const device = {
    handle,
    info,
    limits,
    subBufferAlignment: numbers('baseAlignmentBits')[0] / 8,
    hasSharedMemory: (numbers('sharedMemory')[0] & SHARED_COARSE_GRAIN) !== 0,
  };
  if (!spirvVersion) return device;

  const allowed = new Set([
    ...ALWAYS,
    ...(version.startsWith('2') ? OPENCL_2 : []),
    ...Object.entries(BY_QUERY).flatMap(([query, names]) => (numbers(query as keyof typeof QUERY)[0] ? names : [])),
    ...text('extensions')
      .split(/\s+/)
      .flatMap((extension) => BY_EXTENSION[extension] ?? []),
  ]);
  const description: DeviceDescription = {
    formatVersion: 1,
    api: 'opencl',
    spirvVersion,
    capabilities: [...allowed].filter((each) => !each.startsWith('SPV_')),
    extensions: [...allowed].filter((each) => each.startsWith('SPV_')),
    name,
    deviceType: kind,
    limits: {
      maxComputeSharedMemorySize: limits.localBytes,
      maxComputeWorkgroupInvocations: limits.invocations,
      maxComputeWorkgroupSize: limits.size,
      ...subGroupLimits(numbers('subGroupSizes')),
    },
  };
  return { ...device, info: { ...info, target: targetName(version, spirvVersion), description } };
}
