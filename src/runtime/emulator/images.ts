// Reads, samples and writes an image argument, by the formulas of the OpenCL specification.
import { Address, ImageProperty, Item, TexelKind } from '../../back/emulator/machine.ts';
import { SamplerAddressingMode } from '../../spirv/enums.generated.ts';
import { CHANNEL_TYPES, CHANNELS, type ImageShape } from '../image-shape.ts';
import { ADDRESSING_MASK, LINEAR_FLAG, NORMALIZED_FLAG } from '../sampler.ts';
import type { Heap } from './heap.ts';
import type { Region } from './regions.ts';
import { clamp, roundToEven, Texels } from './texels.ts';

const { None, Clamp, Repeat, RepeatMirrored } = SamplerAddressingMode;

/** Whoever checks the launch. */
export interface ImageObserver {
  outside(site: number, image: BoundImage, writes: boolean, position: readonly number[]): void;
  read(site: number, image: BoundImage, texel: number): void;
  wrote(site: number, image: BoundImage, texel: number, isChanged: boolean): void;
}

export class BoundImage {
  readonly region: Region;
  readonly texels: Texels;
  /** Of the axes that coordinates name: its dimensions, then its layers. */
  readonly extent: readonly number[];
  readonly #heap: Heap;
  readonly #shape: ImageShape;
  readonly #dimensions: number;
  readonly #observer: ImageObserver | undefined;
  /** The texel that is being read or written. */
  readonly #lanes = new Float64Array(4);
  /** By axis: the lower texel of a filter, and the weight of the upper. */
  readonly #position = [0, 0, 0];
  readonly #fractions = [0, 0, 0];

  constructor(heap: Heap, region: Region, shape: ImageShape, observer?: ImageObserver) {
    const { dimension, width, height, depth, arrayed, layers } = shape;
    this.region = region;
    this.texels = new Texels(heap.memory, shape, region.base, region.size);
    this.#dimensions = Number.parseInt(dimension, 10) || 1;
    this.extent = [...[width, height, depth].slice(0, this.#dimensions), ...(arrayed ? [layers] : [])];
    this.#heap = heap;
    this.#shape = shape;
    this.#observer = observer;
  }

  query(property: ImageProperty): number {
    const { width, height, depth, layers, channels, type } = this.#shape;
    if (property === ImageProperty.Order) return CHANNELS[channels].code - CHANNELS.r.code;
    if (property === ImageProperty.Format) return CHANNEL_TYPES[type].code - CHANNEL_TYPES.snorm8.code;
    return [width, height, depth, layers][property];
  }

  fetch(site: number, kind: TexelKind, sampler: number, x: number, y: number, z: number): void {
    this.#moveTo(x, y, z);
    this.#read(site, kind, sampler, 1);
  }

  sample(site: number, kind: TexelKind, sampler: number, x: number, y: number, z: number): void {
    const position = this.#moveTo(x, y, z);
    const isLinear = (sampler & LINEAR_FLAG) !== 0 && kind === TexelKind.Float;
    const mode = (sampler & ADDRESSING_MASK) >> 1;
    for (let axis = 0; axis < this.#dimensions; axis++) {
      let place = position[axis];
      if (mode === Repeat) place = Math.fround(place - Math.floor(place));
      if (mode === RepeatMirrored) place = Math.abs(place - 2 * roundToEven(place / 2));
      place = sampler & NORMALIZED_FLAG ? Math.fround(place * this.extent[axis]) : position[axis];
      if (isLinear) place = Math.fround(place - 0.5);
      position[axis] = Math.floor(clamp(place, -(2 ** 30), 2 ** 30));
      this.#fractions[axis] = clamp(place - position[axis], 0, 1);
    }
    if (this.#shape.arrayed) position[this.#dimensions] = roundToEven(position[this.#dimensions]);
    this.#read(site, kind, sampler, isLinear ? 1 << this.#dimensions : 1);
  }

  write(site: number, kind: TexelKind, x: number, y: number, z: number): void {
    const { view } = this.#heap;
    const lanes = this.#lanes;
    this.#moveTo(x, y, z);
    const texel = this.#texelAt(0, None, false);
    for (let lane = 0, at = this.#staging(); lane < 4; lane++, at += 4) {
      const integer = kind === TexelKind.Signed ? view.getInt32(at, true) : view.getUint32(at, true);
      lanes[lane] = kind === TexelKind.Float ? view.getFloat32(at, true) : integer;
    }
    if (texel < 0) this.#reportOutside(site, true);
    else {
      const isChanged = this.texels.write(texel, lanes);
      this.#observer?.wrote(site, this, texel, isChanged);
    }
  }

  #moveTo(x: number, y: number, z: number): number[] {
    const position = this.#position;
    position[0] = x;
    position[1] = y;
    position[2] = z;
    return position;
  }

  #staging(): number {
    return (this.#heap.word(Address.Item) >>> 0) + Item.Texel;
  }

  #reportOutside(site: number, writes: boolean): void {
    this.#observer?.outside(site, this, writes, this.#position.slice(0, this.extent.length));
  }

  /** Bit n of a corner says whether it is the upper texel along axis n. */
  #read(site: number, kind: TexelKind, sampler: number, corners: number): void {
    const { view } = this.#heap;
    // Minus zero, so that a texel's own sign of zero survives the sum.
    const lanes = this.#lanes.fill(-0);
    const mode = (sampler & ADDRESSING_MASK) >> 1;
    for (let corner = 0; corner < corners; corner++) {
      let weight = 1;
      for (let axis = 0; corners > 1 && axis < this.#dimensions; axis++) {
        weight *= (corner >> axis) & 1 ? this.#fractions[axis] : 1 - this.#fractions[axis];
      }
      const texel = this.#texelAt(corner, mode, sampler !== 0);
      if (texel >= 0) {
        this.texels.accumulate(texel, weight, lanes);
        this.#observer?.read(site, this, texel);
        continue;
      }
      for (let lane = 0; lane < 4; lane++) lanes[lane] += 0;
      if (mode === None && corners === 1) this.#reportOutside(site, false);
    }
    for (let lane = 0, at = this.#staging(); lane < 4; lane++, at += 4) {
      const value = lane < this.texels.lanes.length ? lanes[lane] : Number(lane === 3);
      if (kind === TexelKind.Float) view.setFloat32(at, value, true);
      else view.setInt32(at, value, true);
    }
  }

  /** Gives -1 for the border, or outside. A sampler clamps the layer, whatever its mode. */
  #texelAt(corner: number, mode: SamplerAddressingMode, hasSampler: boolean): number {
    let texel = 0;
    for (let axis = this.extent.length - 1; axis >= 0; axis--) {
      const size = this.extent[axis];
      let place = this.#position[axis] + ((corner >> axis) & 1);
      if (axis === this.#dimensions ? hasSampler : mode !== None && mode !== Clamp) {
        place = mode === Repeat && axis < this.#dimensions ? ((place % size) + size) % size : clamp(place, 0, size - 1);
      }
      if (place < 0 || place >= size) return -1;
      texel = texel * size + place;
    }
    return texel;
  }
}
