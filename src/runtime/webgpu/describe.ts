// A WebGPU adapter or device as a target.
import type { DeviceDescription } from '../../target/device-description.ts';
import type { GroupLimits } from '../driver.ts';
import type { DeviceInfo } from '../types.ts';

/** What Volute turns on, where the adapter has it. */
export const WANTED_FEATURES = [
  'shader-f16',
  'subgroups',
  'timestamp-query',
  'bgra8unorm-storage',
  'texture-formats-tier1',
  'texture-formats-tier2',
] as GPUFeatureName[];

/** What Volute raises to the adapter's best. */
export const WANTED_LIMITS =
  /^max(Compute|Texture|(Storage|Sampled)(Buffer|Texture)sPerShader|StorageBufferBinding|BufferSize)/;

const CAPABILITIES: Readonly<Record<string, readonly string[]>> = {
  '': ['Shader', 'ImageQuery'],
  'shader-f16': ['Float16'],
  subgroups: ['', 'Vote', 'Ballot', 'Shuffle', 'ShuffleRelative', 'Arithmetic'].map((kind) => `GroupNonUniform${kind}`),
};

export function groupLimits(limits: GPUSupportedLimits): GroupLimits {
  return {
    invocations: limits.maxComputeInvocationsPerWorkgroup,
    size: [limits.maxComputeWorkgroupSizeX, limits.maxComputeWorkgroupSizeY, limits.maxComputeWorkgroupSizeZ],
    localBytes: limits.maxComputeWorkgroupStorageSize,
  };
}

export function describeDevice(
  { features, limits }: GPUAdapter | GPUDevice,
  about: Partial<GPUAdapterInfo> = {},
): DeviceInfo {
  const { vendor, architecture, device, description, subgroupMinSize, subgroupMaxSize, isFallbackAdapter } = about;
  const name = description || [vendor, architecture, device].join(' ').trim() || 'WebGPU device';
  const kind = isFallbackAdapter ? 'cpu' : 'other';
  const group = groupLimits(limits);
  const target: DeviceDescription = {
    formatVersion: 1,
    api: 'webgpu',
    spirvVersion: '1.3',
    capabilities: Object.entries(CAPABILITIES).flatMap(([feature, names]) =>
      !feature || features.has(feature) ? names : [],
    ),
    name,
    ...(vendor && { vendor }),
    deviceType: kind,
    limits: {
      maxComputeSharedMemorySize: group.localBytes,
      maxComputeWorkgroupInvocations: group.invocations,
      maxComputeWorkgroupSize: group.size,
      maxPerStageDescriptorStorageBuffers: limits.maxStorageBuffersPerShaderStage,
      // A size that may vary is none to count on.
      subgroupSize: (features.has('subgroups') && subgroupMinSize === subgroupMaxSize && subgroupMinSize) || 1,
    },
  };
  return {
    api: 'webgpu',
    index: 0,
    name,
    kind,
    driver: 'WebGPU',
    version: '1.0',
    target: 'webgpu',
    description: target,
  };
}
