import { refuse } from '../support/diagnostic.ts';
import type { DriverMemory } from './driver.ts';
import { CHANNEL_TYPES, checkImageData, type ImageShape, imageLength } from './image-shape.ts';
import { type Holdings, Resource } from './resource.ts';
import { bytesOf } from './scalars.ts';
import type { TypedArray, WaitOptions, WebGpuObject } from './types.ts';
import { untilAborted } from './waiting.ts';

/** An image in device memory. Its data is packed: channels, then pixels, rows, and slices or layers. */
export class DeviceImage extends Resource {
  readonly shape: ImageShape;
  /** @internal */
  readonly memory: DriverMemory;

  /** @internal */
  constructor(holdings: Holdings, memory: DriverMemory, shape: ImageShape) {
    super(holdings, () => memory.release());
    this.memory = memory;
    this.shape = shape;
  }

  /** On WebGPU: the texture, to draw from. */
  get gpuTexture(): WebGpuObject<'GPUTexture'> {
    this.requireLive('image');
    return this.memory.gpuTexture ?? refuse('only an image on WebGPU has a GPUTexture');
  }

  /** Queues a copy of `data` to the whole image. `data` may be reused at once. */
  write(data: TypedArray): void {
    this.requireLive('image');
    checkImageData(this.shape, data);
    this.memory.write(bytesOf(data), 0);
  }

  /** The channel values as they are after all the work queued so far; `f16` comes as its bits. */
  async read(options: WaitOptions = {}): Promise<TypedArray> {
    this.requireLive('image');
    const data = new CHANNEL_TYPES[this.shape.type].array(imageLength(this.shape));
    await untilAborted(this.memory.read(bytesOf(data), 0), options);
    return data;
  }
}
