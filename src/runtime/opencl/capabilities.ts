// What the OpenCL environment specification lets a module use on a device.
import type { DeviceDescription } from '../../target/device-description.ts';
import { OPENCL_1_2_FEATURES, OPENCL_SYNCHRONIZATION } from '../../target/features.ts';
import type { DeviceAnswers, Query } from './queries.ts';

const ALWAYS = ['Kernel', 'Addresses', 'Linkage', 'Vector16', 'Int8', 'Int16', 'Float16Buffer'];

/** The SPIR-V capabilities that a device has if the query gives more than zero. */
const BY_QUERY: Readonly<Partial<Record<Query, readonly string[]>>> = {
  images: ['ImageBasic', 'LiteralSampler', 'Sampled1D', 'Image1D', 'SampledBuffer', 'ImageBuffer'],
  readWriteImages: ['ImageReadWrite'],
  onDeviceQueues: ['DeviceEnqueue'],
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
  cl_intel_spirv_subgroups: [
    'SubgroupShuffleINTEL',
    'SubgroupBufferBlockIOINTEL',
    'SubgroupImageBlockIOINTEL',
    'SPV_INTEL_subgroups',
  ],
};

/** The capability stands for global and local memory alike, so it takes the bits of both. */
const FLOAT_ATOMICS = [
  ['floatAtomics', 0x2_0002, 'AtomicFloat32AddEXT', 'SPV_EXT_shader_atomic_float_add'],
  ['doubleAtomics', 0x2_0002, 'AtomicFloat64AddEXT', 'SPV_EXT_shader_atomic_float_add'],
  ['floatAtomics', 0x4_0004, 'AtomicFloat32MinMaxEXT', 'SPV_EXT_shader_atomic_float_min_max'],
  ['doubleAtomics', 0x4_0004, 'AtomicFloat64MinMaxEXT', 'SPV_EXT_shader_atomic_float_min_max'],
] as const;

/** By bit of the atomic memory and fence capabilities. The others are always there. */
const SYNCHRONIZATION_BITS = {
  order_acq_rel: 2,
  order_seq_cst: 4,
  scope_work_item: 8,
  scope_device: 32,
  scope_all_devices: 64,
};

/** OpenCL 2 has every order and scope, which a description says by listing none. */
function synchronizationOf({ numbers }: DeviceAnswers, version: string): Pick<DeviceDescription, 'features'> {
  if (version < '3.0') return version < '2.0' ? { features: OPENCL_1_2_FEATURES } : {};
  const reported = (kind: string, [bits]: number[]): string[] =>
    Object.entries(SYNCHRONIZATION_BITS).flatMap(([name, bit]) => (bits & bit ? `${kind}_${name}` : []));
  const names = [...reported('atomic', numbers('atomicMemory')), ...reported('fence', numbers('atomicFences'))];
  // OpenCL 3 keeps the atomics and barriers of 1.2, whatever it reports of the newer ones.
  return {
    features: OPENCL_SYNCHRONIZATION.filter((name) => names.includes(name) || OPENCL_1_2_FEATURES.includes(name)),
  };
}

export function allowedOn(
  { text, numbers }: DeviceAnswers,
  version: string,
  spirvVersion: string,
): Pick<DeviceDescription, 'capabilities' | 'extensions' | 'features'> {
  const extensions = text('extensions').split(/\s+/);
  const has = (extension: string): boolean => extensions.includes(extension);
  const hasSubGroups = numbers('subGroups')[0] > 0;
  const allowed = new Set([
    ...ALWAYS,
    ...(text('profile') !== 'EMBEDDED_PROFILE' || has('cles_khr_int64') ? ['Int64'] : []),
    ...(version.startsWith('2') ? OPENCL_2 : []),
    ...Object.entries(BY_QUERY).flatMap(([query, names]) => (numbers(query as Query)[0] ? names : [])),
    ...(hasSubGroups && version >= '2.2' && spirvVersion >= '1.1' ? ['SubgroupDispatch'] : []),
    ...(has('cl_khr_int64_base_atomics') && has('cl_khr_int64_extended_atomics') ? ['Int64Atomics'] : []),
    ...extensions.flatMap((extension) => BY_EXTENSION[extension] ?? []),
    ...(has('cl_ext_float_atomics') ? FLOAT_ATOMICS : []).flatMap(([query, bits, ...names]) =>
      (numbers(query)[0] & bits) === bits ? names : [],
    ),
  ]);
  return {
    capabilities: [...allowed].filter((each) => !each.startsWith('SPV_')),
    extensions: [...allowed].filter((each) => each.startsWith('SPV_')),
    ...synchronizationOf({ text, numbers }, version),
  };
}
