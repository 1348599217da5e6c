// The optional features that we turn on where a device has them, and what each allows in SPIR-V.
import { OperandKind } from '../../spirv/enums.generated.ts';
import { capabilityClosure, enumerants } from '../../spirv/grammar.ts';
import { FEATURES } from '../../target/features.ts';
import { type Handle, koffi } from '../native.ts';
import { extensionNames, vk, vkTry } from './api.ts';

interface FeatureStruct {
  readonly sType: number;
  /** The minor version of Vulkan, or the extension, that defines it. */
  readonly since: number | string;
  /** The minor version whose own struct replaces it. */
  readonly until?: number;
  /** By name: the place among the struct's members, then the capabilities and extensions that it allows. */
  readonly members: Readonly<Record<string, readonly [number, ...string[]]>>;
}

const FLOAT_ADD = 'SPV_EXT_shader_atomic_float_add';
const FLOAT_MIN_MAX = 'SPV_EXT_shader_atomic_float_min_max';

const FEATURE_STRUCTS: readonly FeatureStruct[] = [
  {
    sType: 1000059000,
    since: 1,
    members: {
      shaderStorageImageExtendedFormats: [29],
      shaderStorageImageReadWithoutFormat: [31, 'StorageImageReadWithoutFormat'],
      shaderStorageImageWriteWithoutFormat: [32, 'StorageImageWriteWithoutFormat'],
      shaderUniformBufferArrayDynamicIndexing: [33, 'UniformBufferArrayDynamicIndexing'],
      shaderSampledImageArrayDynamicIndexing: [34, 'SampledImageArrayDynamicIndexing'],
      shaderStorageBufferArrayDynamicIndexing: [35, 'StorageBufferArrayDynamicIndexing'],
      shaderStorageImageArrayDynamicIndexing: [36, 'StorageImageArrayDynamicIndexing'],
      shaderFloat64: [39, 'Float64'],
      shaderInt64: [40, 'Int64'],
      shaderInt16: [41, 'Int16'],
    },
  },
  {
    sType: 49,
    since: 2,
    members: {
      storageBuffer16BitAccess: [0, 'StorageBuffer16BitAccess'],
      uniformAndStorageBuffer16BitAccess: [1, 'UniformAndStorageBuffer16BitAccess'],
      storagePushConstant16: [2, 'StoragePushConstant16'],
      variablePointersStorageBuffer: [7, 'VariablePointersStorageBuffer'],
      variablePointers: [8, 'VariablePointers'],
    },
  },
  {
    sType: 51,
    since: 2,
    members: {
      storageBuffer8BitAccess: [2, 'StorageBuffer8BitAccess'],
      uniformAndStorageBuffer8BitAccess: [3, 'UniformAndStorageBuffer8BitAccess'],
      storagePushConstant8: [4, 'StoragePushConstant8'],
      shaderBufferInt64Atomics: [5, 'Int64Atomics'],
      shaderSharedInt64Atomics: [6],
      shaderFloat16: [7, 'Float16'],
      shaderInt8: [8, 'Int8'],
      scalarBlockLayout: [31],
      uniformBufferStandardLayout: [33],
      shaderSubgroupExtendedTypes: [34],
      bufferDeviceAddress: [38, 'PhysicalStorageBufferAddresses'],
      vulkanMemoryModel: [41, 'VulkanMemoryModel'],
      vulkanMemoryModelDeviceScope: [42, 'VulkanMemoryModelDeviceScope'],
      subgroupBroadcastDynamicId: [46],
    },
  },
  {
    sType: 53,
    since: 3,
    members: {
      subgroupSizeControl: [7],
      computeFullSubgroups: [8],
      shaderZeroInitializeWorkgroupMemory: [11],
      shaderIntegerDotProduct: [
        13,
        'DotProduct',
        'DotProductInputAll',
        'DotProductInput4x8Bit',
        'DotProductInput4x8BitPacked',
      ],
      maintenance4: [14],
    },
  },
  {
    sType: 1000225002,
    since: 'VK_EXT_subgroup_size_control',
    until: 3,
    members: { subgroupSizeControl: [0], computeFullSubgroups: [1] },
  },
  {
    sType: 1000260000,
    since: 'VK_EXT_shader_atomic_float',
    members: {
      shaderBufferFloat32Atomics: [0],
      shaderBufferFloat32AtomicAdd: [1, 'AtomicFloat32AddEXT', FLOAT_ADD],
      shaderBufferFloat64Atomics: [2],
      shaderBufferFloat64AtomicAdd: [3, 'AtomicFloat64AddEXT', FLOAT_ADD],
      shaderSharedFloat32Atomics: [4],
      shaderSharedFloat32AtomicAdd: [5],
      shaderSharedFloat64Atomics: [6],
      shaderSharedFloat64AtomicAdd: [7],
    },
  },
  {
    sType: 1000273000,
    since: 'VK_EXT_shader_atomic_float2',
    members: {
      shaderBufferFloat32AtomicMinMax: [3, 'AtomicFloat32MinMaxEXT', FLOAT_MIN_MAX],
      shaderBufferFloat64AtomicMinMax: [4, 'AtomicFloat64MinMaxEXT', FLOAT_MIN_MAX],
      shaderSharedFloat32AtomicMinMax: [8],
      shaderSharedFloat64AtomicMinMax: [9],
    },
  },
  {
    sType: 1000336000,
    since: 'VK_KHR_workgroup_memory_explicit_layout',
    members: {
      workgroupMemoryExplicitLayout: [
        0,
        'WorkgroupMemoryExplicitLayoutKHR',
        'SPV_KHR_workgroup_memory_explicit_layout',
      ],
      workgroupMemoryExplicitLayoutScalarBlockLayout: [1],
      workgroupMemoryExplicitLayout8BitAccess: [2, 'WorkgroupMemoryExplicitLayout8BitAccessKHR'],
      workgroupMemoryExplicitLayout16BitAccess: [3, 'WorkgroupMemoryExplicitLayout16BitAccessKHR'],
    },
  },
  {
    sType: 1000528000,
    since: 'VK_KHR_shader_float_controls2',
    members: { shaderFloatControls2: [0, 'FloatControls2', 'SPV_KHR_float_controls2'] },
  },
  {
    sType: 1000434000,
    since: 'VK_KHR_shader_maximal_reconvergence',
    members: { shaderMaximalReconvergence: [0, 'SPV_KHR_maximal_reconvergence'] },
  },
  {
    sType: 1000579000,
    since: 'VK_KHR_shader_fma',
    members: { shaderFmaFloat16: [0], shaderFmaFloat32: [1, 'FMAKHR', 'SPV_KHR_fma'], shaderFmaFloat64: [2] },
  },
  {
    sType: 1000416000,
    since: 'VK_KHR_shader_subgroup_rotate',
    members: {
      shaderSubgroupRotate: [0, 'GroupNonUniformRotateKHR', 'SPV_KHR_subgroup_rotate'],
      shaderSubgroupRotateClustered: [1],
    },
  },
  {
    sType: 1000181000,
    since: 'VK_KHR_shader_clock',
    members: { shaderSubgroupClock: [0, 'ShaderClockKHR', 'SPV_KHR_shader_clock'], shaderDeviceClock: [1] },
  },
  {
    sType: 1000506000,
    since: 'VK_KHR_cooperative_matrix',
    members: { cooperativeMatrix: [0, 'CooperativeMatrixKHR', 'SPV_KHR_cooperative_matrix'] },
  },
  {
    sType: 1000544000,
    since: 'VK_KHR_shader_expect_assume',
    members: { shaderExpectAssume: [0, 'ExpectAssumeKHR', 'SPV_KHR_expect_assume'] },
  },
];

/** Extensions without a feature to turn on. A device that has the portability subset must be opened with it. */
const PLAIN_EXTENSIONS: Readonly<Record<string, readonly string[]>> = {
  VK_KHR_shader_non_semantic_info: ['SPV_KHR_non_semantic_info'],
  VK_KHR_portability_subset: [],
};

/** Words before the members of a chained struct: its type, padding and the pointer to the next. */
export const HEADER_WORDS = 4;
const LARGEST_FEATURE_WORDS = 60;

/** Zeroed structs, each pointing to the next. They live as long as the array does. */
export function structChain(sTypes: readonly number[], words: number): Uint32Array[] {
  const chain = sTypes.map((sType) => new Uint32Array(new ArrayBuffer(4 * words)).fill(sType, 0, 1));
  for (let index = 1; index < chain.length; index++) {
    new BigUint64Array(chain[index - 1].buffer)[1] = koffi.address(chain[index]);
  }
  return chain;
}

export interface Features {
  /** For creating the device. */
  readonly chain: readonly Uint32Array[];
  readonly deviceExtensions: readonly string[];
  /** In SPIR-V. */
  readonly capabilities: readonly string[];
  readonly extensions: readonly string[];
  /** Those turned on that a device description lists. */
  readonly listed: readonly string[];
  allows(capability: string): boolean;
  isOn(feature: string): boolean;
}

/** `given` are the capabilities that the device has without any feature. */
export function queryFeatures(physical: Handle, minor: number, given: readonly string[]): Features {
  const offered = extensionNames(vkTry.vkEnumerateDeviceExtensionProperties, physical, null);
  // Most of the extensions rest on what Vulkan 1.2 has.
  const isOffered = ({ since, until }: FeatureStruct): boolean =>
    offered.includes(String(since)) && (until === undefined ? minor >= 2 : minor < until);
  const structs = FEATURE_STRUCTS.filter((struct) =>
    typeof struct.since === 'number' ? struct.since <= minor : isOffered(struct),
  );
  const chain = structChain(
    structs.map(({ sType }) => sType),
    LARGEST_FEATURE_WORDS,
  );
  vk.vkGetPhysicalDeviceFeatures2(physical, chain[0]);
  const plain = Object.keys(PLAIN_EXTENSIONS).filter((name) => offered.includes(name));
  const allowed = new Set([...given, ...plain.flatMap((name) => PLAIN_EXTENSIONS[name])]);
  const listed: string[] = [];
  for (const [index, { members }] of structs.entries()) {
    const flags = chain[index].subarray(HEADER_WORDS);
    const present = Object.values(members).filter(([place]) => flags[place]);
    listed.push(...Object.keys(members).filter((name) => flags[members[name][0]] && FEATURES.includes(name)));
    // The rest stay off: some, like robust buffer access, cost speed.
    flags.fill(0);
    for (const [place, ...names] of present) {
      flags[place] = 1;
      for (const name of names) allowed.add(name);
    }
  }
  // It implicitly declares Int8, which is a feature of its own.
  if (!allowed.has('Int8')) allowed.delete('DotProductInput4x8Bit');
  const capabilities = [...allowed].filter((name) => !name.startsWith('SPV_'));
  const table = enumerants(OperandKind.Capability);
  const closure = capabilityClosure(capabilities.flatMap((name) => table.named(name)?.value ?? []));
  return {
    chain,
    deviceExtensions: [...structs.flatMap(({ since }) => (typeof since === 'string' ? since : [])), ...plain],
    capabilities,
    listed,
    extensions: [...allowed].filter((name) => name.startsWith('SPV_')),
    isOn: (feature: string): boolean =>
      structs.some(
        ({ members }, index) => feature in members && chain[index][HEADER_WORDS + members[feature][0]] === 1,
      ),
    allows: (name: string): boolean => closure.has(table.named(name)?.value ?? Number.NaN),
  };
}
