// Images stay in the general layout, so that any launch can fetch from them or store to them.
import { refuse } from '../../support/diagnostic.ts';
import type { DriverMemory } from '../driver.ts';
import { type ImageShape, imageBytes } from '../image-shape.ts';
import type { Handle } from '../native.ts';
import type { Channels, ChannelType } from '../types.ts';
import { ACCESS_READ_WRITE, create, LAYOUT_GENERAL, Struct, vk, vkTry, WORK_STAGES } from './api.ts';
import type { Staging } from './batch.ts';
import { VulkanBuffer } from './buffer.ts';
import type { Context } from './context.ts';
import type { Bindable } from './descriptors.ts';
import type { Queue } from './queue.ts';
import type { Lease } from './slabs.ts';

export interface VulkanImage extends DriverMemory, Bindable {
  readonly shape: ImageShape;
  /** Whether the device can store to its format. */
  readonly writable: boolean;
}

const FORMATS: Readonly<Record<ChannelType, Partial<Record<Channels, number>>>> = {
  unorm8: { r: 9, rg: 16, rgba: 37, bgra: 44 },
  snorm8: { r: 10, rg: 17, rgba: 38, bgra: 45 },
  u8: { r: 13, rg: 20, rgba: 41, bgra: 48 },
  i8: { r: 14, rg: 21, rgba: 42, bgra: 49 },
  unorm16: { r: 70, rg: 77, rgba: 91 },
  snorm16: { r: 71, rg: 78, rgba: 92 },
  u16: { r: 74, rg: 81, rgba: 95 },
  i16: { r: 75, rg: 82, rgba: 96 },
  f16: { r: 76, rg: 83, rgba: 97 },
  u32: { r: 98, rg: 101, rgba: 107 },
  i32: { r: 99, rg: 102, rgba: 108 },
  f32: { r: 100, rg: 103, rgba: 109 },
};

const IMAGE_TYPES = { '1d': 0, '2d': 1, '3d': 2, buffer: 0 } as const;
/** Added to an image type, it gives the view type of an array. */
const ARRAY_VIEW = 4;
const FEATURE = { sampled: 1, storage: 2, uniformTexels: 8, storageTexels: 16, linear: 0x1000 } as const;
const USAGE_TRANSFER_SAMPLED = 7;
const USAGE_STORAGE = 8;
const ASPECT_COLOR = 1;
const FAMILY_IGNORED = -1;

function featuresOf(physical: Handle, format: number): { ofImages: number; ofBuffers: number } {
  const features = new Uint32Array(3);
  vk.vkGetPhysicalDeviceFormatProperties(physical, format, features);
  return { ofImages: features[1], ofBuffers: features[2] };
}

/** Whether a sampler can filter every image that the device can read as floats. */
export function filtersFloatImages(physical: Handle): boolean {
  return Object.entries(FORMATS)
    .flatMap(([type, formats]) => (/^[iu]\d/.test(type) ? [] : Object.values(formats)))
    .map((format) => featuresOf(physical, format).ofImages)
    .every((features) => features & FEATURE.linear || !(features & FEATURE.sampled));
}

function formatOf(context: Context, { channels, type, dimension }: ImageShape): { format: number; writable: boolean } {
  const format = FORMATS[type][channels] ?? 0;
  const { ofImages, ofBuffers } = featuresOf(context.physical.handle, format);
  const texels = dimension === 'buffer';
  if (!(texels ? ofBuffers & FEATURE.uniformTexels : ofImages & FEATURE.sampled)) {
    refuse(`${context.physical.info.name} has no ${channels} images of ${type}`);
  }
  return { format, writable: Boolean(texels ? ofBuffers & FEATURE.storageTexels : ofImages & FEATURE.storage) };
}

function createTexelBuffer(context: Context, queue: Queue, shape: ImageShape): VulkanImage {
  const { format, writable } = formatOf(context, shape);
  const limit = context.physical.limits.texels;
  if (shape.width > limit) refuse(`a buffer image of ${shape.width} is over the device's limit of ${limit}`);
  const range = imageBytes(shape);
  const buffer = new VulkanBuffer(context, queue, range);
  const info = Struct.BufferViewCreateInfo({ buffer: buffer.descriptorHandle, offset: buffer.start, format, range });
  const view = create('make a buffer image', vkTry.vkCreateBufferView, context.device, info, null);
  return {
    shape,
    writable,
    descriptorHandle: view,
    write: (bytes: Uint8Array): void => buffer.write(bytes, 0),
    read: (into: Uint8Array): Promise<void> => buffer.read(into, 0),
    release(): void {
      queue.whenUnused(() => vk.vkDestroyBufferView(context.device, view, null));
      buffer.release();
    },
  };
}

function checkExtent(context: Context, shape: ImageShape, format: number, usage: number): void {
  const properties = new Uint32Array(8);
  const type = IMAGE_TYPES[shape.dimension];
  vkTry.vkGetPhysicalDeviceImageFormatProperties(context.physical.handle, format, type, 0, usage, 0, properties);
  const [width, height, depth, , layers] = properties;
  for (const [name, limit] of Object.entries({ width, height, depth, layers })) {
    const extent = shape[name as 'width'];
    if (extent > limit) refuse(`the image's ${name}, ${extent}, is over the device's limit of ${limit}`);
  }
}

function clearImage(queue: Queue, image: Handle, subresources: object): void {
  const { commands } = queue.next();
  const transition = { image, access: ACCESS_READ_WRITE, layout: LAYOUT_GENERAL, ...subresources };
  const barrier = Struct.ImageMemoryBarrier({ ...transition, sourceFamily: FAMILY_IGNORED, family: FAMILY_IGNORED });
  vk.vkCmdPipelineBarrier(commands, WORK_STAGES, WORK_STAGES, 0, 0, null, 0, null, 1, barrier);
  const black = new Uint32Array(4);
  vk.vkCmdClearColorImage(commands, image, LAYOUT_GENERAL, black, 1, Struct.ImageSubresourceRange(subresources));
}

export function createImage(context: Context, queue: Queue, shape: ImageShape): VulkanImage {
  if (shape.dimension === 'buffer') return createTexelBuffer(context, queue, shape);
  const { device } = context;
  const { format, writable } = formatOf(context, shape);
  const usage = USAGE_TRANSFER_SAMPLED | (writable ? USAGE_STORAGE : 0);
  checkExtent(context, shape, format, usage);
  const type = IMAGE_TYPES[shape.dimension];
  const info = Struct.ImageCreateInfo({ ...shape, type, format, usage, levels: 1, samples: 1 });
  const image = create('make an image', vkTry.vkCreateImage, device, info, null);
  const subresources = { aspect: ASPECT_COLOR, levels: 1, layers: shape.layers };
  const viewType = type + (shape.arrayed ? ARRAY_VIEW : 0);
  const viewInfo = Struct.ImageViewCreateInfo({ image, type: viewType, format, ...subresources });
  let memory: Lease<Handle> | undefined;
  let view = 0n;
  const destroy = (): void => {
    vk.vkDestroyImageView(device, view, null);
    vk.vkDestroyImage(device, image, null);
    memory?.release();
  };
  try {
    memory = context.memory.forImage(image);
    view = create('make an image', vkTry.vkCreateImageView, device, viewInfo, null);
  } catch (error) {
    destroy();
    throw error;
  }
  clearImage(queue, image, subresources);
  const region = ({ offset }: Staging): unknown => Struct.BufferImageCopy({ ...shape, offset, aspect: ASPECT_COLOR });
  return {
    shape,
    writable,
    descriptorHandle: view,
    write(bytes: Uint8Array): void {
      queue.upload(bytes, (commands, from) =>
        vk.vkCmdCopyBufferToImage(commands, from.buffer, image, LAYOUT_GENERAL, 1, region(from)),
      );
    },
    read(into: Uint8Array): Promise<void> {
      queue.download(
        into.length,
        (commands, to) => vk.vkCmdCopyImageToBuffer(commands, image, LAYOUT_GENERAL, to.buffer, 1, region(to)),
        (bytes) => into.set(bytes),
      );
      return queue.done();
    },
    release: (): void => queue.whenUnused(destroy),
  };
}
