// What a Vulkan device is and what it can do, read before it is opened.

import type { DeviceDescription } from '../../target/device-description.ts';
import { FLOAT_WIDTHS } from '../../target/features.ts';
import type { Triple } from '../../target/reflection.ts';
import type { GroupLimits } from '../driver.ts';
import { cString, type Handle } from '../native.ts';
import type { DeviceInfo } from '../types.ts';
import { vk } from './api.ts';
import { type Features, HEADER_WORDS, queryFeatures, structChain } from './features.ts';
import { floatCapabilitiesOf, floatFeaturesOf } from './float-controls.ts';
import { queryMatrices } from './matrices.ts';
import { querySizeControl, type SizeControl } from './sub-groups.ts';

export const NEWEST_MINOR = 4;
const OLDEST_MINOR = 1;
/** The highest SPIR-V by minor version of Vulkan. */
const SPIRV_VERSIONS = ['1.0', '1.3', '1.5', '1.6', '1.6'];

export interface Limits extends GroupLimits {
  readonly groups: Triple;
  readonly pushConstantBytes: number;
  readonly descriptorSets: number;
  readonly storageBuffers: number;
  readonly uniformBuffers: number;
  readonly sampledImages: number;
  readonly storageImages: number;
  readonly storageBufferBytes: number;
  readonly uniformBufferBytes: number;
  /** Of a descriptor's offset. */
  readonly storageAlignment: number;
  readonly uniformAlignment: number;
  readonly texels: number;
  readonly allocationBytes: number;
  readonly nanosecondsPerTick: number;
}

export interface PhysicalDevice {
  readonly handle: Handle;
  readonly info: DeviceInfo;
  /** Differs between devices or drivers that cannot share compiled pipelines. */
  readonly cacheId: string;
  readonly limits: Limits;
  readonly features: Features;
  readonly sizeControl: SizeControl | undefined;
}

/** Of VkPhysicalDeviceProperties2, and of the subgroup, maintenance 3, float control and driver properties. */
const PROPERTY_STRUCTS = [1000059001, 1000094000, 1000168000, 1000197000, 1000196000];
/** How many of them Vulkan 1.1 has. */
const OLDEST_PROPERTY_STRUCTS = 3;
const LARGEST_PROPERTY_WORDS = 256;

/** Words into VkPhysicalDeviceProperties. */
const AT = {
  apiVersion: 0,
  vendorId: 2,
  deviceId: 3,
  deviceType: 4,
  name: 5,
  cacheUuid: 69,
  texels: 79,
  uniformBufferBytes: 80,
  storageBufferBytes: 81,
  pushConstantBytes: 82,
  descriptorSets: 90,
  storageBuffers: 93,
  uniformBuffers: 92,
  sampledImages: 94,
  storageImages: 95,
  localBytes: 128,
  groups: 129,
  invocations: 132,
  groupSize: 133,
  uniformAlignment: 154,
  storageAlignment: 156,
  timestampPeriod: 180,
} as const;

const KINDS: readonly DeviceInfo['kind'][] = ['other', 'integrated-gpu', 'discrete-gpu', 'other', 'cpu'];

const VENDORS: ReadonlyMap<number, string> = new Map([
  [0x1002, 'AMD'],
  [0x1010, 'Imagination'],
  [0x106b, 'Apple'],
  [0x10de, 'NVIDIA'],
  [0x13b5, 'ARM'],
  [0x5143, 'Qualcomm'],
  [0x8086, 'Intel'],
]);

const ALWAYS = [
  'Shader',
  'Sampled1D',
  'Image1D',
  'SampledBuffer',
  'ImageBuffer',
  'ImageQuery',
  'StorageImageExtendedFormats',
  'DerivativeControl',
  'InputAttachment',
  'DeviceGroup',
];

/** By bit of the supported subgroup operations. */
const SUBGROUP_CAPABILITIES = ['', 'Vote', 'Arithmetic', 'Ballot', 'Shuffle', 'ShuffleRelative', 'Clustered', 'Quad'];

function textAt(words: Uint32Array, index: number): string {
  return cString(new Uint8Array(words.buffer, words.byteOffset + 4 * index));
}

function limitsOf(core: Uint32Array, maintenance: Uint32Array): Limits {
  const triple = (at: number): Triple => [core[at], core[at + 1], core[at + 2]];
  return {
    invocations: core[AT.invocations],
    size: triple(AT.groupSize),
    localBytes: core[AT.localBytes],
    groups: triple(AT.groups),
    pushConstantBytes: core[AT.pushConstantBytes],
    descriptorSets: core[AT.descriptorSets],
    storageBuffers: core[AT.storageBuffers],
    // A kernel compares offsets in a binding as signed numbers.
    storageBufferBytes: Math.min(core[AT.storageBufferBytes], 2 ** 31 - 16),
    uniformBuffers: core[AT.uniformBuffers],
    sampledImages: core[AT.sampledImages],
    storageImages: core[AT.storageImages],
    uniformBufferBytes: core[AT.uniformBufferBytes],
    storageAlignment: core[AT.storageAlignment],
    uniformAlignment: core[AT.uniformAlignment],
    texels: core[AT.texels],
    allocationBytes: maintenance[2] + maintenance[3] * 2 ** 32,
    nanosecondsPerTick: new Float32Array(core.buffer, core.byteOffset)[AT.timestampPeriod],
  };
}

export function describeDevice(instance: Handle, handle: Handle, index: number): PhysicalDevice {
  const chain = structChain(PROPERTY_STRUCTS, LARGEST_PROPERTY_WORDS);
  const [core, subgroups, maintenance, floatControls, driver] = chain.map((words) => words.subarray(HEADER_WORDS));
  vk.vkGetPhysicalDeviceProperties(handle, core);
  const minor = (core[AT.apiVersion] >> 12) & 0x3ff;
  const usable = minor >= OLDEST_MINOR;
  if (minor === OLDEST_MINOR) chain[OLDEST_PROPERTY_STRUCTS - 1].fill(0, 2, HEADER_WORDS);
  if (usable) vk.vkGetPhysicalDeviceProperties2(handle, chain[0]);
  const [subgroupSize, , operations] = subgroups;
  const features = queryFeatures(handle, Math.max(minor, 1), [
    ...ALWAYS,
    ...SUBGROUP_CAPABILITIES.filter((_, bit) => operations & (1 << bit)).map((name) => `GroupNonUniform${name}`),
    ...floatCapabilitiesOf(floatControls),
  ]);
  const floatWidths = FLOAT_WIDTHS.filter((width) => width === 32 || features.allows(`Float${width}`));
  const sizeControl = querySizeControl(handle, features);
  const limits = limitsOf(core, maintenance);
  const name = textAt(core, AT.name);
  const kind = KINDS[core[AT.deviceType]] ?? 'other';
  const description: DeviceDescription = {
    formatVersion: 1,
    api: 'vulkan',
    spirvVersion: SPIRV_VERSIONS[Math.min(minor, NEWEST_MINOR)],
    capabilities: features.capabilities,
    extensions: features.extensions,
    features: [...floatFeaturesOf(floatControls, floatWidths), ...features.listed],
    name,
    vendor: VENDORS.get(core[AT.vendorId]),
    deviceType: kind,
    deviceId: core[AT.deviceId],
    limits: {
      maxComputeSharedMemorySize: limits.localBytes,
      maxComputeWorkgroupInvocations: limits.invocations,
      maxComputeWorkgroupSize: limits.size,
      maxPerStageDescriptorStorageBuffers: limits.storageBuffers,
      subgroupSize,
      ...(features.isOn('cooperativeMatrix') && { cooperativeMatrixPropertiesKHR: queryMatrices(instance, handle) }),
      ...(sizeControl && {
        minSubgroupSize: sizeControl.minSubgroupSize,
        maxSubgroupSize: sizeControl.maxSubgroupSize,
      }),
    },
  };
  const hasAddresses = features.allows('PhysicalStorageBufferAddresses') && features.allows('Int64');
  const target = hasAddresses ? `vulkan1.${Math.min(minor, NEWEST_MINOR)}` : 'vulkan-portable';
  const info: DeviceInfo = {
    api: 'vulkan',
    index,
    name,
    kind,
    driver: `${textAt(driver, 1)} ${textAt(driver, 65)}`.trim(),
    version: `1.${minor}`,
    ...(usable && { target, description }),
  };
  const cacheId = [core.subarray(0, AT.deviceType), core.subarray(AT.cacheUuid, AT.cacheUuid + 4)].join();
  return { handle, info, cacheId, limits, features, sizeControl };
}
