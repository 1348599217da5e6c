// The descriptors of an entry point, and the device's limits on them, which no driver checks.
import { refuse } from '../../support/diagnostic.ts';
import { descriptorsOf, type EntryPoint, shownName } from '../../target/reflection.ts';
import type { BoundArgument, BufferRange } from '../driver.ts';
import { describeParameter, parametersOf } from '../parameters.ts';
import type { Slot } from './descriptors.ts';
import type { VulkanImage } from './image.ts';
import type { Limits } from './physical-device.ts';

const COUNTED_AS = [
  ['storageBuffers', 'buffers', ['storage-buffer']],
  ['uniformBuffers', 'uniform buffers', ['uniform-buffer']],
  ['sampledImages', 'images to read', ['sampled-image', 'uniform-texel-buffer', 'combined-image-sampler']],
  ['storageImages', 'images to write', ['storage-image', 'storage-texel-buffer']],
] as const;

/** The storage buffers of ABI 2 and then the argument block count as further arguments. So do the samplers of ABI 1. */
export function slotsOf(entry: EntryPoint): Slot[] {
  if (!entry.abi) return descriptorsOf(entry).map((binding, argument) => ({ ...binding, argument }));
  const { buffers = [], blockBinding, samplers = [] } = entry.abi;
  const further: Pick<Slot, 'binding' | 'kind'>[] = buffers.map(({ binding }) => ({ binding, kind: 'storage-buffer' }));
  if (blockBinding !== undefined) further.push({ binding: blockBinding, kind: 'uniform-buffer' });
  for (const { binding } of samplers) further.push({ binding, kind: 'combined-image-sampler' });
  const images = entry.arguments.flatMap(({ image, binding }, argument): Slot[] => {
    if (!image || binding === undefined) return [];
    const [read, written] =
      image.dimension === 'buffer'
        ? (['uniform-texel-buffer', 'storage-texel-buffer'] as const)
        : (['sampled-image', 'storage-image'] as const);
    return [{ set: 0, binding, kind: image.access === 'read' ? read : written, argument }];
  });
  return [...images, ...further.map((slot, index) => ({ ...slot, set: 0, argument: entry.arguments.length + index }))];
}

export function checkSlots({ name, abi }: EntryPoint, slots: readonly Slot[], limits: Limits): void {
  for (const [limit, noun, kinds] of COUNTED_AS) {
    const { length } = slots.filter(({ kind }) => kinds.some((counted) => counted === kind));
    const advice = abi && limit === 'storageBuffers' ? '; compile it for this device' : '';
    if (length > limits[limit])
      refuse(`'${name}' binds ${length} ${noun}, and the device can bind ${limits[limit]}${advice}`);
  }
  const highestSet = slots.at(-1)?.set ?? 0;
  if (highestSet >= limits.descriptorSets) {
    refuse(`'${name}' uses descriptor set ${highestSet}, and the device has ${limits.descriptorSets} sets`);
  }
}

function faultOf(kind: Slot['kind'], argument: BoundArgument, limits: Limits): string | undefined {
  if (kind === 'storage-buffer' || kind === 'uniform-buffer') {
    const { offset, size } = argument as BufferRange;
    const alignment = kind === 'storage-buffer' ? limits.storageAlignment : limits.uniformAlignment;
    if (offset % alignment !== 0)
      return `starts at byte ${offset} of its buffer, and the device needs a multiple of ${alignment}`;
    const isOver = kind === 'storage-buffer' && size > limits.storageBufferBytes;
    return isOver
      ? `has ${size} bytes, over the device's limit of ${limits.storageBufferBytes} for a storage buffer`
      : undefined;
  }
  const { writable, shape } = argument as VulkanImage;
  if (writable || !kind.startsWith('storage')) return undefined;
  return `is written, and the device cannot write ${shape.channels} images of ${shape.type}`;
}

/** The arguments as their descriptors take them. Of a uniform buffer a shader reads the start, and only so much can be bound. */
export function checkedDescriptors(
  entry: EntryPoint,
  slots: readonly Slot[],
  args: readonly BoundArgument[],
  limits: Limits,
): readonly BoundArgument[] {
  let described = args;
  for (const { kind, argument } of slots) {
    if (argument >= args.length) continue;
    const fault = faultOf(kind, args[argument], limits);
    if (fault) refuse(`${describeParameter(shownName(entry), parametersOf(entry)[argument], argument)} ${fault}`);
    const range = args[argument] as BufferRange;
    if (kind !== 'uniform-buffer' || range.size <= limits.uniformBufferBytes) continue;
    described = described.with(argument, { ...range, size: limits.uniformBufferBytes });
  }
  return described;
}
