// The dimensions and the format of an image, checked and with defaults filled in.
import { refuse } from '../support/diagnostic.ts';
import type { ImageDescription } from '../target/reflection.ts';
import type { ArrayType, Channels, ChannelType, ImageOptions } from './types.ts';

export interface ImageShape {
  readonly dimension: ImageDescription['dimension'];
  readonly arrayed: boolean;
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly layers: number;
  readonly channels: Channels;
  readonly type: ChannelType;
}

/** `code` is OpenCL's channel order. */
export const CHANNELS: Readonly<Record<Channels, { count: number; code: number }>> = {
  r: { count: 1, code: 0x10b0 },
  rg: { count: 2, code: 0x10b2 },
  rgba: { count: 4, code: 0x10b5 },
  bgra: { count: 4, code: 0x10b6 },
};

/** `code` is OpenCL's channel data type. */
export const CHANNEL_TYPES: Readonly<Record<ChannelType, { array: ArrayType; code: number }>> = {
  snorm8: { array: Int8Array, code: 0x10d0 },
  snorm16: { array: Int16Array, code: 0x10d1 },
  unorm8: { array: Uint8Array, code: 0x10d2 },
  unorm16: { array: Uint16Array, code: 0x10d3 },
  i8: { array: Int8Array, code: 0x10d7 },
  i16: { array: Int16Array, code: 0x10d8 },
  i32: { array: Int32Array, code: 0x10d9 },
  u8: { array: Uint8Array, code: 0x10da },
  u16: { array: Uint16Array, code: 0x10db },
  u32: { array: Uint32Array, code: 0x10dc },
  f16: { array: Uint16Array, code: 0x10dd },
  f32: { array: Float32Array, code: 0x10de },
};

function dimensionOf({ height, depth, layers, buffer }: ImageOptions): ImageShape['dimension'] {
  if (buffer && (height ?? depth ?? layers) !== undefined) refuse('a buffer image has a width and no other extent');
  if (depth !== undefined && layers !== undefined) refuse('a three-dimensional image cannot have layers');
  if (buffer) return 'buffer';
  if (depth !== undefined) return '3d';
  return height === undefined ? '1d' : '2d';
}

export function imageShape(options: ImageOptions): ImageShape {
  const { width, height = 1, depth = 1, layers = 1, channels = 'rgba', type = 'f32' } = options;
  for (const [name, extent] of Object.entries({ width, height, depth, layers })) {
    if (!Number.isInteger(extent) || extent < 1) refuse(`an image's ${name} must be a positive integer, not ${extent}`);
  }
  for (const [name, table] of [[channels, CHANNELS] as const, [type, CHANNEL_TYPES] as const]) {
    if (!Object.hasOwn(table, name)) refuse(`'${name}' is none of ${Object.keys(table).join(', ')}`);
  }
  const arrayed = options.layers !== undefined;
  return { dimension: dimensionOf(options), arrayed, width, height, depth, layers, channels, type };
}

/** The number of channel values in the image. */
export function imageLength({ width, height, depth, layers, channels }: ImageShape): number {
  return width * height * depth * layers * CHANNELS[channels].count;
}

export function imageBytes(shape: ImageShape): number {
  return imageLength(shape) * CHANNEL_TYPES[shape.type].array.BYTES_PER_ELEMENT;
}

export function checkImageData(shape: ImageShape, data: ArrayBufferView): void {
  const bytes = imageBytes(shape);
  if (data.byteLength !== bytes) refuse(`the image holds ${bytes} bytes, but the data has ${data.byteLength}`);
}

/** The name of the OpenCL C type. */
export function imageTypeName({ dimension, arrayed }: Pick<ImageShape, 'dimension' | 'arrayed'>): string {
  return `image${dimension === 'buffer' ? '1d_buffer' : dimension}${arrayed ? '_array' : ''}_t`;
}
