// The device's samplers, for kernels that were compiled with the feature `hostSamplers`.
import type { DeviceDescription } from '../../target/device-description.ts';
import { HOST_SAMPLERS } from '../../target/features.ts';
import type { Handle } from '../native.ts';
import { ADDRESSING_MASK, LINEAR_FLAG, NORMALIZED_FLAG } from '../sampler.ts';
import { create, Struct, vk, vkTry } from './api.ts';
import { filtersFloatImages } from './image.ts';
import type { PhysicalDevice } from './physical-device.ts';

const [REPEAT, MIRRORED_REPEAT, CLAMP_TO_EDGE, CLAMP_TO_BORDER] = [0, 1, 2, 3];
/** By OpenCL's addressing mode. Vulkan can repeat only normalized coordinates, as OpenCL does. */
const UNNORMALIZED_MODES = [CLAMP_TO_EDGE, CLAMP_TO_EDGE, CLAMP_TO_BORDER];
const NORMALIZED_MODES = [...UNNORMALIZED_MODES, REPEAT, MIRRORED_REPEAT];

/** A CPU has no sampling hardware, and its driver's filter is coarser than ours. */
export function targetWithSamplers({ info, handle }: PhysicalDevice): DeviceDescription | undefined {
  const { description, kind } = info;
  if (!description || kind === 'cpu' || !filtersFloatImages(handle)) return undefined;
  return { ...description, features: [...(description.features ?? []), HOST_SAMPLERS] };
}

export class Samplers {
  readonly #device: Handle;
  readonly #byFlags = new Map<number, Handle>();

  constructor(device: Handle) {
    this.#device = device;
  }

  /** `flags` are OpenCL C's. */
  get(flags: number): Handle {
    const known = this.#byFlags.get(flags);
    if (known) return known;
    const unnormalized = flags & NORMALIZED_FLAG ? 0 : 1;
    const mode =
      (unnormalized ? UNNORMALIZED_MODES : NORMALIZED_MODES)[(flags & ADDRESSING_MASK) >> 1] ?? CLAMP_TO_EDGE;
    const filter = flags & LINEAR_FLAG ? 1 : 0;
    const info = Struct.SamplerCreateInfo({ magnify: filter, minify: filter, u: mode, v: mode, w: mode, unnormalized });
    const sampler = create('make a sampler', vkTry.vkCreateSampler, this.#device, info, null);
    this.#byFlags.set(flags, sampler);
    return sampler;
  }

  destroy(): void {
    for (const sampler of this.#byFlags.values()) vk.vkDestroySampler(this.#device, sampler, null);
  }
}
