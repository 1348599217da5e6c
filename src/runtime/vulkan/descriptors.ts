// Descriptor sets, for a kernel's images and a shader's resources.
import type { Binding } from '../../target/reflection.ts';
import type { BufferRange } from '../driver.ts';
import type { Handle } from '../native.ts';
import { check, create, LAYOUT_GENERAL, SHADER_STAGE_COMPUTE, Struct, vk, vkTry } from './api.ts';
import type { VulkanBuffer } from './buffer.ts';

/** A binding, and the index of the argument that fills it. */
export interface Slot extends Pick<Binding, 'set' | 'binding' | 'kind' | 'count'> {
  /** In an array of descriptors. */
  readonly element?: number;
  readonly argument: number;
}

/** An image, by its view. */
export interface Bindable {
  readonly descriptorHandle: Handle;
  readonly sampler?: Handle;
}

type Form = 'image' | 'texels' | 'buffer';

const DESCRIPTORS: Readonly<Record<string, { type: number; form: Form }>> = {
  'combined-image-sampler': { type: 1, form: 'image' },
  'sampled-image': { type: 2, form: 'image' },
  'storage-image': { type: 3, form: 'image' },
  'uniform-texel-buffer': { type: 4, form: 'texels' },
  'storage-texel-buffer': { type: 5, form: 'texels' },
  'uniform-buffer': { type: 6, form: 'buffer' },
  'storage-buffer': { type: 7, form: 'buffer' },
};

/** What a descriptor holds: a view and perhaps its sampler, or a buffer's offset and range. */
type Target = readonly [view: Handle, sampler?: Handle] | readonly [buffer: Handle, offset: number, range: number];

const DESCRIPTOR_INFO: Readonly<Record<Form, (target: Target) => unknown>> = {
  image: ([view, sampler]: Target): unknown =>
    Struct.DescriptorImageInfo({ view, sampler: sampler ?? null, layout: LAYOUT_GENERAL }),
  texels: ([view]: Target): unknown => BigUint64Array.of(view),
  buffer: ([buffer, offset, range]: Target): unknown => Struct.DescriptorBufferInfo({ buffer, offset, range }),
};

function targetOf(argument: Bindable | BufferRange<VulkanBuffer>): Target {
  if ('descriptorHandle' in argument) return [argument.descriptorHandle, argument.sampler];
  // A range cannot be empty, and a shader reads whole words.
  return [
    argument.buffer.descriptorHandle,
    argument.buffer.start + argument.offset,
    Math.max(1, Math.ceil(argument.size / 4)) * 4,
  ];
}

/** Sets, and descriptors of each type, in a pool. */
const POOL_CAPACITY = 256;

/** One layout for each set up to the highest that is used. */
export function createSetLayouts(device: Handle, slots: readonly Slot[]): BigUint64Array {
  const length = slots.reduce((count, { set }) => Math.max(count, set + 1), 0);
  return BigUint64Array.from({ length }, (_, index) => {
    const bindings = slots
      .filter(({ set, kind, element }) => set === index && !element && DESCRIPTORS[kind])
      .map(({ binding, kind, count = 1 }) => ({
        binding,
        type: DESCRIPTORS[kind].type,
        count,
        stages: SHADER_STAGE_COMPUTE,
      }));
    const info = Struct.DescriptorSetLayoutCreateInfo({
      count: bindings.length,
      bindings: Struct.DescriptorSetLayoutBinding(bindings),
    });
    return create('make a descriptor set layout', vkTry.vkCreateDescriptorSetLayout, device, info, null);
  });
}

/** The sets of one batch. Nothing that they name is destroyed before the batch is done, so handles can be keys. */
export class DescriptorCache {
  readonly #device: Handle;
  readonly #sets = new Map<string, BigUint64Array>();
  readonly #pools: Handle[] = [];
  #capacity = 0;
  #used = 0;

  constructor(device: Handle) {
    this.#device = device;
  }

  setsFor(layouts: BigUint64Array, slots: readonly Slot[], args: readonly unknown[]): BigUint64Array {
    const targets = slots.map(({ argument }) => targetOf(args[argument] as Bindable | BufferRange<VulkanBuffer>));
    const key = `${layouts[0]} ${targets.join(' ')}`;
    const known = this.#sets.get(key);
    if (known) return known;
    const sets = this.#allocate(layouts, slots.length);
    const writes = slots.map((slot, index) => {
      const { type, form } = DESCRIPTORS[slot.kind];
      return {
        set: sets[slot.set],
        binding: slot.binding,
        element: slot.element ?? 0,
        count: 1,
        type,
        [form]: DESCRIPTOR_INFO[form](targets[index]),
      };
    });
    vk.vkUpdateDescriptorSets(this.#device, writes.length, Struct.WriteDescriptorSet(writes), 0, null);
    this.#sets.set(key, sets);
    return sets;
  }

  reset(): void {
    for (const pool of this.#pools.splice(0, this.#pools.length - 1))
      vk.vkDestroyDescriptorPool(this.#device, pool, null);
    if (this.#used > 0) check(vkTry.vkResetDescriptorPool(this.#device, this.#pools[0], 0), 'reuse descriptor sets');
    this.#sets.clear();
    this.#used = 0;
  }

  destroy(): void {
    for (const pool of this.#pools) vk.vkDestroyDescriptorPool(this.#device, pool, null);
  }

  #allocate(layouts: BigUint64Array, descriptors: number): BigUint64Array {
    const needed = Math.max(layouts.length, descriptors);
    if (this.#used + needed > this.#capacity) this.#addPool(Math.max(needed, POOL_CAPACITY));
    this.#used += needed;
    const sets = new BigUint64Array(layouts.length);
    const info = Struct.DescriptorSetAllocateInfo({ pool: this.#pools.at(-1), count: layouts.length, layouts });
    check(vkTry.vkAllocateDescriptorSets(this.#device, info, sets), 'allocate descriptor sets');
    return sets;
  }

  #addPool(count: number): void {
    const sizes = Object.values(DESCRIPTORS).map(({ type }) => ({ type, count }));
    const info = Struct.DescriptorPoolCreateInfo({
      maxSets: count,
      sizeCount: sizes.length,
      sizes: Struct.DescriptorPoolSize(sizes),
    });
    this.#pools.push(create('make a descriptor pool', vkTry.vkCreateDescriptorPool, this.#device, info, null));
    this.#capacity = count;
    this.#used = 0;
  }
}
