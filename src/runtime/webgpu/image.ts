// Images as textures. One with a single dimension is a 2D texture, whose rows are its layers.
import { refuse } from '../../support/diagnostic.ts';
import type { DriverMemory } from '../driver.ts';
import { CHANNEL_TYPES, CHANNELS, type ImageShape } from '../image-shape.ts';
import { roundUp, TextureUsage, WIDEST_ALIGNMENT } from './api.ts';
import type { Queue } from './queue.ts';

const FORMAT_ENDINGS: Readonly<Record<string, string>> = { i: 'sint', u: 'uint', f: 'float' };

/** By the feature that allows them, or '' for every device. */
type FormatsByFeature = Readonly<Record<string, RegExp>>;

const SAMPLED: FormatsByFeature = { '': /^(?!bgra|.*16.norm)|^bgra8unorm/, 'texture-formats-tier1': /^r/ };
const WRITTEN: FormatsByFeature = {
  '': /^(rgba(?!16.norm)|rg?32)/,
  'bgra8unorm-storage': /^bgra/,
  'texture-formats-tier1': /^r/,
};
const READ_AND_WRITTEN: FormatsByFeature = { '': /^r32/, 'texture-formats-tier2': /^r(gba)?(?!g|8snorm|16.norm)/ };

export class WebGpuImage implements DriverMemory {
  readonly shape: ImageShape;
  readonly format: GPUTextureFormat;
  readonly gpuTexture: GPUTexture;
  readonly view: GPUTextureView;
  readonly viewDimension: GPUTextureViewDimension;
  readonly #queue: Queue;
  readonly #size: [number, number, number];
  readonly #rowBytes: number;

  constructor(queue: Queue, shape: ImageShape) {
    const { dimension, arrayed, width, height, depth, layers, channels, type } = shape;
    const [, kind, bits] = /(\D+)(\d+)/.exec(type) as string[];
    this.shape = shape;
    this.format = `${channels}${bits}${FORMAT_ENDINGS[kind] ?? kind}` as GPUTextureFormat;
    this.viewDimension = dimension === '3d' ? '3d' : dimension === '2d' && arrayed ? '2d-array' : '2d';
    this.#queue = queue;
    this.#size = dimension === '2d' || dimension === '3d' ? [width, height, depth * layers] : [width, layers, 1];
    this.#rowBytes = width * CHANNELS[channels].count * CHANNEL_TYPES[type].array.BYTES_PER_ELEMENT;
    this.#checkLimits();
    const usage = TextureUsage.CopySource | TextureUsage.CopyTarget | TextureUsage.Sampled;
    [this.gpuTexture, this.view] = queue.checked(`make an image of ${this.#size.join('x')}`, () => {
      const texture = queue.device.createTexture({
        size: this.#size,
        dimension: dimension === '3d' ? '3d' : '2d',
        format: this.format,
        usage: usage | (this.#isAmong(WRITTEN) ? TextureUsage.Storage : 0),
      });
      return [texture, texture.createView({ dimension: this.viewDimension })] as const;
    });
  }

  /** WGSL's name for a channel's value. */
  get scalar(): string {
    return /^[iu]\d/.test(this.shape.type) ? `${this.shape.type[0]}32` : 'f32';
  }

  allows(access: 'write' | 'read-write'): boolean {
    return this.#isAmong(access === 'write' ? WRITTEN : READ_AND_WRITTEN);
  }

  write(bytes: Uint8Array): void {
    const queue = this.#queue;
    const layout = { offset: bytes.byteOffset, bytesPerRow: this.#rowBytes, rowsPerImage: this.#size[1] };
    queue.submit();
    queue.checked('write an image', () =>
      queue.device.queue.writeTexture({ texture: this.gpuTexture }, bytes.buffer, layout, this.#size),
    );
  }

  read(into: Uint8Array): Promise<void> {
    const [, rowsPerImage, images] = this.#size;
    const rowBytes = this.#rowBytes;
    const bytesPerRow = roundUp(rowBytes, WIDEST_ALIGNMENT);
    return this.#queue.read(
      bytesPerRow * rowsPerImage * images,
      (encoder, buffer) =>
        encoder.copyTextureToBuffer({ texture: this.gpuTexture }, { buffer, bytesPerRow, rowsPerImage }, this.#size),
      (bytes) => {
        for (let row = 0; row < rowsPerImage * images; row++) {
          into.set(bytes.subarray(row * bytesPerRow, row * bytesPerRow + rowBytes), row * rowBytes);
        }
      },
    );
  }

  release(): void {
    this.#queue.afterSubmit(() => this.gpuTexture.destroy());
  }

  #isAmong(formats: FormatsByFeature): boolean {
    const { features } = this.#queue.device;
    return Object.entries(formats).some(
      ([feature, names]) => (!feature || features.has(feature)) && names.test(this.format),
    );
  }

  #checkLimits(): void {
    const { channels, type, dimension } = this.shape;
    const {
      maxTextureDimension2D: side,
      maxTextureDimension3D: edge,
      maxTextureArrayLayers: layers,
    } = this.#queue.device.limits;
    const limits = dimension === '3d' ? [edge, edge, edge] : [side, side, layers];
    if (!this.#isAmong(SAMPLED)) refuse(`the device has no ${channels} images of ${type}`);
    if (this.#size.some((extent, axis) => extent > limits[axis])) {
      refuse(`an image of ${this.#size.join('x')} is over the device's limit of ${limits.join('x')}`);
    }
  }
}
