// An image's texels as numbers, by OpenCL's rules for each format.
import { decodeFloat, encodeFloat } from '../../ir/float-bits.ts';
import type { FloatType } from '../../ir/type.ts';
import { CHANNEL_TYPES, type ImageShape } from '../image-shape.ts';
import type { Channels, ChannelType } from '../types.ts';
import type { Memory } from './webassembly.ts';

const HALF = { kind: 'float', bits: 16, format: 'half' } as FloatType;

/** For each channel in memory, the lane of a texel that it is. */
const LANES: Readonly<Record<Channels, readonly number[]>> = {
  r: [0],
  rg: [0, 1],
  rgba: [0, 1, 2, 3],
  bgra: [2, 1, 0, 3],
};

export function roundToEven(value: number): number {
  const nearest = Math.round(value);
  return nearest - value === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest;
}

export function clamp(value: number, least: number, most: number): number {
  return value > least ? Math.min(value, most) : least;
}

interface Codec {
  decode(stored: number): number;
  encode(value: number): number;
}

function codecOf(type: ChannelType): Codec {
  if (type === 'f32') return { decode: Number, encode: Number };
  if (type === 'f16') {
    return { decode: (bits) => decodeFloat(HALF, BigInt(bits)), encode: (value) => Number(encodeFloat(HALF, value)) };
  }
  const isSigned = /^[is]/.test(type);
  const most = 2 ** (8 * CHANNEL_TYPES[type].array.BYTES_PER_ELEMENT - Number(isSigned)) - 1;
  const least = isSigned ? -most - 1 : 0;
  if (!type.includes('norm')) return { decode: Number, encode: (value) => clamp(value, least, most) };
  return {
    decode: (stored) => Math.max(stored / most, -1),
    encode: (value) => clamp(roundToEven(Math.fround(value * most)) || 0, least, most),
  };
}

type Numbers = { [index: number]: number; readonly length: number };
type ViewClass = new (buffer: ArrayBuffer, byteOffset: number, length: number) => Numbers;

export class Texels {
  readonly lanes: readonly number[];
  readonly texelBytes: number;
  readonly #memory: Memory;
  readonly #codec: Codec;
  readonly #view: () => Numbers;
  #channels: Numbers = [];

  constructor(memory: Memory, { channels, type }: ImageShape, base: number, size: number) {
    const { array } = CHANNEL_TYPES[type];
    this.lanes = LANES[channels];
    this.texelBytes = this.lanes.length * array.BYTES_PER_ELEMENT;
    this.#memory = memory;
    this.#codec = codecOf(type);
    this.#view = () => new (array as unknown as ViewClass)(this.#memory.buffer, base, size / array.BYTES_PER_ELEMENT);
  }

  /** Adds the texel's lanes, times the weight, to `sum`. Those that the format lacks are left alone. */
  accumulate(texel: number, weight: number, sum: Float64Array): void {
    const { lanes } = this;
    const channels = this.#current();
    for (let channel = 0; channel < lanes.length; channel++) {
      sum[lanes[channel]] += weight * this.#codec.decode(channels[texel * lanes.length + channel]);
    }
  }

  /** Says whether that changed the texel. */
  write(texel: number, values: Float64Array): boolean {
    const { lanes } = this;
    const channels = this.#current();
    let isChanged = false;
    for (let channel = 0, at = texel * lanes.length; channel < lanes.length; channel++, at++) {
      const old = channels[at];
      channels[at] = this.#codec.encode(values[lanes[channel]]);
      isChanged ||= !Object.is(old, channels[at]);
    }
    return isChanged;
  }

  /** A view becomes empty when the memory grows. */
  #current(): Numbers {
    if (this.#channels.length === 0) this.#channels = this.#view();
    return this.#channels;
  }
}
