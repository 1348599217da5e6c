// Asking a Vulkan device for sub-groups of a size.
import { refuse } from '../../support/diagnostic.ts';
import type { Handle } from '../native.ts';
import { SHADER_STAGE_COMPUTE, Struct, vk } from './api.ts';
import { type Features, HEADER_WORDS, structChain } from './features.ts';

export interface SizeControl {
  readonly minSubgroupSize: number;
  readonly maxSubgroupSize: number;
  /** In a work-group of a kernel that asks for a size. */
  readonly mostSubGroups: number;
  readonly canFill: boolean;
}

/** Of VkPhysicalDeviceProperties2, and of the size control's properties. */
const PROPERTY_STRUCTS = [1000059001, 1000225000];
const PROPERTY_WORDS = 256;
const REQUIRE_FULL_SUBGROUPS = 2;

/** Undefined if a kernel must take the one size that the device has. */
export function querySizeControl(physical: Handle, features: Features): SizeControl | undefined {
  if (!features.isOn('subgroupSizeControl')) return undefined;
  const chain = structChain(PROPERTY_STRUCTS, PROPERTY_WORDS);
  vk.vkGetPhysicalDeviceProperties2(physical, chain[0]);
  const [minSubgroupSize, maxSubgroupSize, mostSubGroups, stages] = chain[1].subarray(HEADER_WORDS);
  if (!(stages & SHADER_STAGE_COMPUTE)) return undefined;
  return { minSubgroupSize, maxSubgroupSize, mostSubGroups, canFill: features.isOn('computeFullSubgroups') };
}

/** The members of a pipeline's stage that ask for the size. Vulkan fills sub-groups only in rows of whole ones. */
export function sizeRequest(control: SizeControl, size: number, [x, y, z]: readonly number[]): object {
  if (x * y * z > size * control.mostSubGroups) {
    refuse(`the local size ${[x, y, z]} is over the device's limit of ${control.mostSubGroups} sub-groups of ${size}`);
  }
  const stageFlags = control.canFill && x % size === 0 ? REQUIRE_FULL_SUBGROUPS : 0;
  return { stageNext: Struct.RequiredSubgroupSizeCreateInfo({ size }), stageFlags };
}
