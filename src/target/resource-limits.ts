import type { Triple } from './reflection.ts';

/** One kind of product of cooperative matrices, as in MLIR. A type is `f16`, `si8`, `ui32` or the like. */
export interface MatrixProperties {
  readonly mSize: number;
  readonly nSize: number;
  readonly kSize: number;
  readonly aType: string;
  readonly bType: string;
  readonly cType: string;
  readonly resultType: string;
  /** Whether sums saturate. */
  readonly accSat: boolean;
  /** As SPIR-V names it, such as `Subgroup`. */
  readonly scope: string;
}

export interface ResourceLimits {
  /** Bytes of local memory in a work-group. */
  readonly maxComputeSharedMemorySize: number;
  readonly maxComputeWorkgroupInvocations: number;
  readonly maxComputeWorkgroupSize: Triple;
  /** What a kernel gets without asking; 1 where no size can be counted on. */
  readonly subgroupSize: number;
  /** Present if a kernel can ask for any power of two from the one to the other. */
  readonly minSubgroupSize?: number;
  readonly maxSubgroupSize?: number;
  readonly cooperativeMatrixPropertiesKHR?: readonly MatrixProperties[];
  /** With bound buffers, those past this many share a binding. */
  readonly maxPerStageDescriptorStorageBuffers?: number;
}

/** What every Vulkan device has at least. They answer queries; only a stated limit ever refuses a kernel. */
export const DEFAULT_RESOURCE_LIMITS: ResourceLimits = {
  maxComputeSharedMemorySize: 16384,
  maxComputeWorkgroupInvocations: 128,
  maxComputeWorkgroupSize: [128, 128, 64],
  subgroupSize: 32,
};

/** What one kernel takes of a device. */
export interface ResourceUse {
  readonly workGroupSize?: readonly number[];
  readonly localBytes?: number;
}

/** The first stated limit that the kernel is over, as a sentence. */
export function exceededLimit(limits: Partial<ResourceLimits>, use: ResourceUse): string | undefined {
  const { workGroupSize = [], localBytes = 0 } = use;
  const {
    maxComputeWorkgroupSize: sizes,
    maxComputeWorkgroupInvocations: items,
    maxComputeSharedMemorySize: bytes,
  } = limits;
  const shape = workGroupSize.join('x');
  if (!workGroupSize.every((size) => Number.isInteger(size) && size > 0 && size < 2 ** 32)) {
    return `the work-group size ${shape} is not made of positive 32-bit numbers`;
  }
  if (sizes && workGroupSize.some((size, axis) => size > sizes[axis])) {
    return `the work-group size ${shape} is over the device's limit of ${sizes.join('x')}`;
  }
  const count = workGroupSize.reduce((product, size) => product * size, 1);
  if (items !== undefined && count > items) {
    return `the work-group size ${shape} has ${count} work-items, over the device's limit of ${items}`;
  }
  if (bytes !== undefined && localBytes > bytes) {
    return `${localBytes} bytes of local memory are over the device's limit of ${bytes}`;
  }
  return undefined;
}

/** The least size of sub-group on offer that is a multiple of `size`. Where none is stated, any is taken to be. */
export function offeredSubGroupSize(limits: Partial<ResourceLimits>, size: number): number | undefined {
  const { subgroupSize = size, minSubgroupSize = subgroupSize, maxSubgroupSize = subgroupSize } = limits;
  return size <= maxSubgroupSize && Number.isInteger(Math.log2(size)) ? Math.max(size, minSubgroupSize) : undefined;
}
