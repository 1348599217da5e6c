// Fits each `--arg` to its parameter: an array may become a buffer, an image or a struct's bytes.
import type { Device } from '../../runtime/device.ts';
import { CHANNEL_TYPES } from '../../runtime/image-shape.ts';
import {
  bufferSuits,
  checkArgumentCount,
  describeParameter,
  isShader,
  parametersOf,
} from '../../runtime/parameters.ts';
import { bytesOf, parseValueType } from '../../runtime/scalars.ts';
import type { Argument, Channels, ChannelType, ImageOptions } from '../../runtime/types.ts';
import { refuse } from '../../support/diagnostic.ts';
import { type EntryPoint, type ImageDescription, type KernelArgument, shownName } from '../../target/reflection.ts';
import { reportDiagnostics } from '../report.ts';
import type { GivenArgument } from './argument-text.ts';
import type { ShapedArray } from './npy.ts';

export interface PlacedArgument {
  readonly value: Argument;
  /** Puts the result into the given array, where the launch does not do so itself. */
  readBack?(): Promise<void>;
}

const CHANNELS_BY_COUNT: Readonly<Record<number, Channels>> = { 1: 'r', 2: 'rg', 4: 'rgba' };
const PLAIN_IMAGE: ImageDescription = { dimension: '2d', arrayed: false, access: 'read-write' };
const AXES = { buffer: ['width'], '1d': ['width'], '2d': ['height', 'width'], '3d': ['depth', 'height', 'width'] };

const FORMS: Readonly<Record<KernelArgument['kind'], string>> = {
  buffer: 'a buffer, as u32[16], u32[]=1,2,3 or @data.npy',
  local: 'a size of local memory, as local[256]',
  value: 'a value',
  image: 'an image, as f32[480,640,4] or @picture.npy',
  sampler: 'a sampler, as sampler=linear,clamp',
  opaque: 'an object that cannot be given here',
};

function imageOptions(image: ImageDescription, shape: readonly number[], type: string, subject: string): ImageOptions {
  const axes = [...(image.arrayed ? ['layers'] : []), ...AXES[image.dimension]];
  const channels = CHANNELS_BY_COUNT[shape[axes.length] ?? 1];
  if (
    !channels ||
    shape.length < axes.length ||
    shape.length > axes.length + 1 ||
    !Object.hasOwn(CHANNEL_TYPES, type)
  ) {
    refuse(`${subject} takes [${axes}] with 1, 2 or 4 channels of up to 32 bits after that, but got ${type}[${shape}]`);
  }
  const extents = Object.fromEntries(axes.map((axis, index) => [axis, shape[index]]));
  return { width: 1, ...extents, buffer: image.dimension === 'buffer', channels, type: type as ChannelType };
}

/** Another element type gets only a warning, since it is how one looks at a result's bits. */
export function warnOfOtherType({ scalar }: ShapedArray, parameter: KernelArgument, subject: string): void {
  if (bufferSuits(parameter)(scalar.array)) return;
  const message = `${subject} ${parameter.type}, but got an array of ${scalar.name}`;
  reportDiagnostics([{ severity: 'warning', message }]);
}

function placeBuffer(array: ShapedArray, parameter: KernelArgument, subject: string): PlacedArgument {
  warnOfOtherType(array, parameter, `${subject} points to`);
  return { value: bytesOf(array.data) };
}

function valueSuits({ scalar, data }: ShapedArray, { type: name }: KernelArgument, kind: 'value' | 'array'): boolean {
  const type = parseValueType(name);
  if (!type) return true;
  const { bytes, float } = type.scalar;
  return (
    bytes === scalar.bytes &&
    float === scalar.float &&
    type.lanes === data.length &&
    (kind === 'value' || type.lanes > 1)
  );
}

function place(
  device: Device,
  entry: EntryPoint,
  parameter: KernelArgument,
  index: number,
  given: GivenArgument,
): PlacedArgument {
  const subject = describeParameter(shownName(entry), parameter, index);
  const { kind } = parameter;
  if (given.kind === 'other') {
    const { value } = given;
    if (kind === (value === null ? 'buffer' : 'localBytes' in value ? 'local' : 'sampler')) return { value };
  } else if (kind === 'value') {
    if (valueSuits(given.array, parameter, given.kind)) return { value: given.array.data };
  } else if (kind === 'buffer') {
    // A shader gets a scalar in a buffer of its own.
    if (given.kind === 'array' || isShader(entry)) return placeBuffer(given.array, parameter, subject);
  } else if (kind === 'image' && given.kind === 'array') {
    const { shape, scalar, data } = given.array;
    const image = device.image(
      imageOptions(parameter.image ?? PLAIN_IMAGE, shape, given.channelType ?? scalar.name, subject),
      data,
    );
    return { value: image, readBack: async (): Promise<void> => bytesOf(data).set(bytesOf(await image.read())) };
  }
  const expected = kind === 'value' ? `a value of type ${parameter.type}` : FORMS[kind];
  return refuse(`${subject} takes ${expected}, but got '${given.text.slice(0, 60)}'`);
}

export function placeArguments(device: Device, entry: EntryPoint, given: readonly GivenArgument[]): PlacedArgument[] {
  const parameters = parametersOf(entry);
  checkArgumentCount(shownName(entry), parameters, given.length);
  return parameters.map((parameter, index) => place(device, entry, parameter, index, given[index]));
}
