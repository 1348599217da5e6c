import type { DriverMemory } from '../driver.ts';
import { CHANNEL_TYPES, CHANNELS, type ImageShape, imageBytes, imageTypeName } from '../image-shape.ts';
import { defineStruct } from '../native.ts';
import { cl, clCreate, create, READ_WRITE } from './api.ts';
import { OpenClBuffer } from './buffer.ts';
import type { Queue } from './queue.ts';

export interface OpenClImage extends DriverMemory {
  /** The handle, as the bytes of a kernel argument. */
  readonly argument: BigUint64Array;
}

const IMAGE_TYPES: Readonly<Record<string, number>> = {
  image2d_t: 0x10f1,
  image3d_t: 0x10f2,
  image2d_array_t: 0x10f3,
  image1d_t: 0x10f4,
  image1d_array_t: 0x10f5,
  image1d_buffer_t: 0x10f6,
};

const imageDescriptor = defineStruct(
  'u32 type, size width, size height, size depth, size layers, size rowPitch, size slicePitch, u32 levels, u32 samples, ptr buffer',
);

/** Layers count along the first axis that the image does not have. */
function regionOf({ dimension, width, height, depth, layers }: ImageShape): BigUint64Array {
  return BigUint64Array.from(dimension === '1d' ? [width, layers, 1] : [width, height, depth * layers], BigInt);
}

export function createImage(queue: Queue, shape: ImageShape): OpenClImage {
  const buffer = shape.dimension === 'buffer' ? new OpenClBuffer(queue, imageBytes(shape)) : undefined;
  const format = Uint32Array.of(CHANNELS[shape.channels].code, CHANNEL_TYPES[shape.type].code);
  const descriptor = imageDescriptor({
    ...shape,
    type: IMAGE_TYPES[imageTypeName(shape)],
    buffer: buffer?.argument[0] ?? null,
  });
  let handle: bigint;
  try {
    handle = create('make an image', clCreate.clCreateImage, queue.context, READ_WRITE, format, descriptor, null);
  } catch (error) {
    buffer?.release();
    throw error;
  }
  const place = [queue.handle, handle, 0, new BigUint64Array(3), regionOf(shape), 0, 0];
  const image = {
    argument: BigUint64Array.of(handle),
    write: (bytes: Uint8Array): void =>
      queue.write(bytes, (copy) => cl.clEnqueueWriteImage(...place, copy, 0, null, null)),
    read: (into: Uint8Array): Promise<void> =>
      queue.read(into, () => cl.clEnqueueReadImage(...place, into, 0, null, null)),
    release(): void {
      cl.clReleaseMemObject(handle);
      buffer?.release();
    },
  };
  if (!buffer) image.write(new Uint8Array(imageBytes(shape)));
  return image;
}
