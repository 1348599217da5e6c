// Buffers and images. OpenCL itself keeps a released object until the commands that use it are done.
import type { BufferRange, DriverBuffer, DriverMemory } from '../driver.ts';
import { CHANNEL_TYPES, CHANNELS, type ImageShape, imageBytes, imageTypeName } from '../image-shape.ts';
import { defineStruct } from '../native.ts';
import { check, cl, clCreate, create } from './api.ts';
import type { Queue } from './queue.ts';

export interface OpenClMemory extends DriverMemory {
  /** The handle, as the bytes of a kernel argument. */
  readonly argument: BigUint64Array;
}

export interface OpenClBuffer extends OpenClMemory, DriverBuffer {}

const READ_WRITE = 1;
/** Sizes are rounded up to whole vectors, which also gives an empty buffer a size. */
const GRANULE = 16;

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

type Transfer = (direction: 'Read' | 'Write', bytes: Uint8Array, offset: number) => number;

function memoryOf(queue: Queue, handle: bigint, transfer: Transfer): OpenClMemory {
  return {
    argument: BigUint64Array.of(handle),
    write(bytes: Uint8Array, offset: number): void {
      const copy = bytes.slice();
      check(transfer('Write', copy, offset), 'write to the device');
      queue.retain(copy);
    },
    read(into: Uint8Array, offset: number): Promise<void> {
      check(transfer('Read', into, offset), 'read from the device');
      return queue.retain(into);
    },
    release(): void {
      cl.clReleaseMemObject(handle);
    },
  };
}

export function createBuffer(queue: Queue, bytes: number): OpenClBuffer {
  const size = Math.max(1, Math.ceil(bytes / GRANULE)) * GRANULE;
  const action = `allocate ${bytes} bytes`;
  const handle = create(action, clCreate.clCreateBuffer, queue.context, READ_WRITE, size, null);
  const code = cl.clEnqueueFillBuffer(queue.handle, handle, new Uint8Array(GRANULE), GRANULE, 0, size, 0, null, null);
  if (code !== 0) cl.clReleaseMemObject(handle);
  check(code, action);
  const memory = memoryOf(queue, handle, (direction, data, offset) =>
    cl[`clEnqueue${direction}Buffer`](queue.handle, handle, 0, offset, data.length, data, 0, null, null),
  );
  return {
    ...memory,
    copyFrom({ buffer, offset: from, size }: BufferRange<OpenClBuffer>, to: number): void {
      check(cl.clEnqueueCopyBuffer(queue.handle, buffer.argument[0], handle, from, to, size, 0, null, null), 'copy');
    },
  };
}

/** Layers count along the first axis that the image does not have. */
function regionOf({ dimension, width, height, depth, layers }: ImageShape): BigUint64Array {
  return BigUint64Array.from(dimension === '1d' ? [width, layers, 1] : [width, height, depth * layers], BigInt);
}

export function createImage(queue: Queue, shape: ImageShape): OpenClMemory {
  const buffer = shape.dimension === 'buffer' ? createBuffer(queue, imageBytes(shape)) : undefined;
  const format = Uint32Array.of(CHANNELS[shape.channels].code, CHANNEL_TYPES[shape.type].code);
  const descriptor = imageDescriptor({
    ...shape,
    type: IMAGE_TYPES[imageTypeName(shape)],
    buffer: buffer?.argument[0] ?? null,
  });
  let handle: bigint;
  try {
    handle = create('make an image', clCreate.clCreateImage, queue.context, READ_WRITE, format, descriptor, null);
  } finally {
    // The image holds on to it.
    buffer?.release();
  }
  const origin = new BigUint64Array(3);
  const image = memoryOf(queue, handle, (direction, data) =>
    cl[`clEnqueue${direction}Image`](queue.handle, handle, 0, origin, regionOf(shape), 0, 0, data, 0, null, null),
  );
  if (!buffer) image.write(new Uint8Array(imageBytes(shape)), 0);
  return image;
}
