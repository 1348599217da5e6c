import { refuse } from '../../support/diagnostic.ts';
import type { BufferRange, DriverBuffer } from '../driver.ts';
import { BufferUsage, roundUp } from './api.ts';
import { copyBytes } from './byte-copy.ts';
import type { Queue } from './queue.ts';

/** A binding must hold at least one element, of up to four words. */
const SIZE_STEP = 16;
/** So that an application can draw from any of them. */
const OWN_USAGE =
  BufferUsage.Storage |
  BufferUsage.CopySource |
  BufferUsage.CopyTarget |
  BufferUsage.Vertex |
  BufferUsage.Index |
  BufferUsage.Indirect |
  BufferUsage.Uniform;

export class WebGpuBuffer implements DriverBuffer {
  readonly gpuBuffer: GPUBuffer;
  readonly size: number;
  readonly #queue: Queue;
  readonly #isOwn: boolean;

  /** Makes one of that size, or stands for the application's. */
  constructor(queue: Queue, source: number | GPUBuffer) {
    this.#queue = queue;
    this.#isOwn = typeof source === 'number';
    this.size = typeof source === 'number' ? source : source.size;
    this.gpuBuffer = typeof source === 'number' ? this.#allocate(source) : source;
    this.#require(BufferUsage.Storage, 'STORAGE', 'shared');
    if (this.gpuBuffer.size % 4 !== 0 || this.gpuBuffer.size === 0)
      refuse(`a GPUBuffer of ${this.size} bytes cannot be shared: it must be one or more whole words`);
  }

  write(bytes: Uint8Array, offset: number): void {
    const queue = this.#queue;
    this.#require(BufferUsage.CopyTarget, 'COPY_DST', 'written');
    if (offset % 4 === 0 && (bytes.length % 4 === 0 || offset + bytes.length === this.size)) {
      const whole = bytes.length - (bytes.length % 4);
      const last = new Uint8Array(roundUp(bytes.length, 4) - whole);
      last.set(bytes.subarray(whole));
      queue.submit();
      queue.checked(`write ${bytes.length} bytes`, () => {
        if (whole > 0) queue.device.queue.writeBuffer(this.gpuBuffer, offset, bytes.buffer, bytes.byteOffset, whole);
        if (last.length > 0) queue.device.queue.writeBuffer(this.gpuBuffer, offset + whole, last);
      });
      return;
    }
    const staging = new WebGpuBuffer(queue, bytes.length);
    staging.write(bytes, 0);
    this.copyFrom({ buffer: staging, offset: 0, size: bytes.length }, offset);
    staging.release();
  }

  read(into: Uint8Array, offset: number): Promise<void> {
    this.#require(BufferUsage.CopySource, 'COPY_SRC', 'read');
    const skipped = offset % 4;
    const size = roundUp(skipped + into.length, 4);
    return this.#queue.read(
      size,
      (encoder, target) => encoder.copyBufferToBuffer(this.gpuBuffer, offset - skipped, target, 0, size),
      (bytes) => into.set(bytes.subarray(skipped, skipped + into.length)),
    );
  }

  copyFrom(source: BufferRange<WebGpuBuffer>, offset: number): void {
    source.buffer.#require(BufferUsage.CopySource, 'COPY_SRC', 'copied from');
    this.#require(BufferUsage.CopyTarget, 'COPY_DST', 'copied to');
    copyBytes(this.#queue, source.buffer.gpuBuffer, source.offset, this.gpuBuffer, offset, source.size);
  }

  release(): void {
    if (this.#isOwn) this.#queue.afterSubmit(() => this.gpuBuffer.destroy());
  }

  #allocate(bytes: number): GPUBuffer {
    const { device } = this.#queue;
    const size = Math.max(SIZE_STEP, roundUp(bytes, SIZE_STEP));
    const limit = device.limits.maxBufferSize;
    if (size > limit) refuse(`cannot allocate ${bytes} bytes: the device's maxBufferSize is ${limit}`);
    return this.#queue.checked(`allocate ${bytes} bytes`, () => device.createBuffer({ size, usage: OWN_USAGE }));
  }

  #require(usage: number, name: string, use: string): void {
    if (!(this.gpuBuffer.usage & usage)) refuse(`a GPUBuffer without the usage ${name} cannot be ${use}`);
  }
}
