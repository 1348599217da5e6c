// Launches a kernel of ABI 2: see docs/webgpu-abi.md.
import { refuse } from '../../support/diagnostic.ts';
import { type EntryPoint, type KernelAbi, shownName, type Triple } from '../../target/reflection.ts';
import { type BindingHost, BoundBuffers } from '../bound-buffers.ts';
import type { BoundArgument, BufferRange, DriverKernel, GroupLimits, Launch } from '../driver.ts';
import { type LaunchPart, launchParts } from '../launch-parts.ts';
import { PackedArguments } from '../packed-arguments.ts';
import { describeParameter, parametersOf } from '../parameters.ts';
import { roundUp } from './api.ts';
import type { WebGpuBuffer } from './buffer.ts';
import { groupLimits } from './describe.ts';
import type { WebGpuImage } from './image.ts';
import { type BoundImage, type Pipeline, Pipelines, type Variant } from './pipelines.ts';
import type { Queue } from './queue.ts';
import type { Sharer } from './shader-text.ts';
import type { WgslModule } from './wgsl-module.ts';

/** What a kernel needs of its program. */
export interface KernelHost extends BindingHost<WebGpuBuffer> {
  readonly queue: Queue;
  readonly module: WgslModule;
  /** Called after a launch that may print. */
  drainPrintf(): void;
}

type Ranges = readonly BufferRange<WebGpuBuffer>[];

const UNIFORM_ROW = 16;

function checkLimits(entry: EntryPoint, limits: GPUSupportedLimits): void {
  const { bindings, abi } = entry;
  const countOf = (kind: string): number => bindings.filter((binding) => binding.kind === kind).length;
  const needs = [
    ['maxStorageBuffersPerShaderStage', abi?.buffers?.length ?? 0, 'buffers; compile it for this device'],
    ['maxSampledTexturesPerShaderStage', countOf('sampled-image'), 'images to read'],
    ['maxStorageTexturesPerShaderStage', countOf('storage-image'), 'images to write'],
    ['maxUniformBufferBindingSize', abi?.blockSize ?? 0, 'bytes of arguments'],
  ] as const;
  for (const [limit, need, what] of needs) {
    if (need > limits[limit])
      refuse(`the device's ${limit} is ${limits[limit]}, and kernel '${shownName(entry)}' has ${need} ${what}`);
  }
}

export class WebGpuKernel implements DriverKernel {
  readonly limits: GroupLimits;
  readonly #host: KernelHost;
  readonly #entry: EntryPoint;
  readonly #abi: KernelAbi;
  readonly #block: PackedArguments;
  readonly #pipelines: Pipelines;
  readonly #mostGroups: Triple;
  /** The last launch's, which the next often fits. */
  #bound: { readonly key: readonly unknown[]; readonly group: GPUBindGroup } | undefined;

  constructor(host: KernelHost, entry: EntryPoint) {
    const { limits } = host.queue.device;
    checkLimits(entry, limits);
    this.limits = groupLimits(limits);
    this.#host = host;
    this.#entry = entry;
    this.#abi = entry.abi as KernelAbi;
    this.#block = new PackedArguments(entry, this.#abi, host);
    this.#pipelines = new Pipelines(host.queue, host.module.code, entry);
    const groups = limits.maxComputeWorkgroupsPerDimension;
    this.#mostGroups = [groups, groups, groups];
  }

  async prepare(launch: Launch, args: readonly BoundArgument[]): Promise<void> {
    const parts = launchParts(this.#entry, launch, this.limits, this.#mostGroups);
    const images = this.#imagesOf(args);
    const buffers = new BoundBuffers(this.#host, this.#entry, this.#abi, args);
    buffers.finish();
    const merged = this.#mergesOf(buffers.ranges);
    await Promise.all(
      parts.map((part) => this.#pipelines.prepare({ merged, images, constants: this.#constants(part, args) })),
    );
  }

  launch(launch: Launch, args: readonly BoundArgument[]): void {
    const { queue } = this.#host;
    const parts = launchParts(this.#entry, launch, this.limits, this.#mostGroups);
    if (launch.pushConstants?.length) refuse(`'${shownName(this.#entry)}' takes no push constants`);
    const images = this.#imagesOf(args);
    const buffers = new BoundBuffers(this.#host, this.#entry, this.#abi, args);
    try {
      const merged = this.#mergesOf(buffers.ranges);
      for (const part of parts) {
        const variant = { merged, images, constants: this.#constants(part, args) };
        const pipeline = this.#pipelines.get(variant);
        const group = this.#bindGroup(pipeline, variant, buffers.ranges);
        this.#block.fill(part, args, (range) => buffers.startOf(range));
        if (!pipeline.isSound) queue.submit();
        const record = (pass: GPUComputePassEncoder, blockOffset: number): void => {
          pass.setPipeline(pipeline.pipeline);
          pass.setBindGroup(0, group, this.#abi.blockBinding === undefined ? [] : [blockOffset]);
          pass.dispatchWorkgroups(...part.groups);
        };
        queue.dispatch(this.#block.bytes, record, shownName(this.#entry));
        if (!pipeline.isSound) queue.submit();
      }
    } finally {
      buffers.finish();
    }
    if (this.#abi.implicit.some(({ kind }) => kind === 'printf-buffer')) this.#host.drainPrintf();
  }

  #constants(part: LaunchPart, args: readonly BoundArgument[]): Variant['constants'] {
    const constants = { ...this.#host.module.constants };
    for (const [index, value] of this.#block.specValues(part, args).entries())
      constants[this.#block.specIds[index]] = value;
    return constants;
  }

  #imagesOf(args: readonly BoundArgument[]): BoundImage[] {
    const entry = this.#entry;
    const images: BoundImage[] = [];
    for (const [index, { image: description, binding }] of entry.arguments.entries()) {
      if (!description || !entry.bindings.some((used) => used.binding === binding)) continue;
      const { access } = description;
      const image = args[index] as WebGpuImage;
      const fail = (reason: string): never =>
        refuse(`${describeParameter(shownName(entry), parametersOf(entry)[index], index)} ${reason}`);
      if (access !== 'read' && !image.allows(access)) {
        const verb = access === 'write' ? 'write' : 'both read and write';
        fail(`is written, and the device cannot ${verb} ${image.shape.channels} images of ${image.shape.type}`);
      }
      if (images.some((other) => other.image === image && (access !== 'read' || other.access !== 'read'))) {
        fail('is an image that is passed twice and written, which WebGPU does not allow');
      }
      images.push({ binding: binding as number, access, image });
    }
    return images;
  }

  /** The bindings that name one buffer, where any of them writes it. */
  #mergesOf(ranges: Ranges): Sharer[][] {
    const { buffers = [] } = this.#abi;
    const merged: Sharer[][] = [];
    for (const [first, { buffer }] of ranges.entries()) {
      const same = [...ranges.keys()].filter((index) => ranges[index].buffer.gpuBuffer === buffer.gpuBuffer);
      if (same.length === 1 || same[0] !== first || same.every((index) => buffers[index].access === 'read')) continue;
      merged.push(same.map((index) => ({ binding: buffers[index].binding, offset: ranges[index].offset })));
    }
    return merged;
  }

  #bindGroup({ layout }: Pipeline, { merged, images }: Variant, ranges: Ranges): GPUBindGroup {
    const key = [layout, ...images.map(({ image }) => image), ...ranges.map(({ buffer }) => buffer)];
    if (this.#bound?.key.every((part, index) => part === key[index])) return this.#bound.group;
    const { queue, bindingBytes } = this.#host;
    const { buffers = [], blockBinding, blockSize } = this.#abi;
    const entries: GPUBindGroupEntry[] = images.map(({ binding, image }) => ({ binding, resource: image.view }));
    for (const [index, { binding }] of buffers.entries()) {
      const first = merged.find((sharers) => sharers.some((each) => each.binding === binding))?.[0];
      if (first && first.binding !== binding) continue;
      const { gpuBuffer: buffer } = ranges[index].buffer;
      const offset = first ? 0 : ranges[index].offset;
      entries.push({
        binding,
        resource: { buffer, offset, size: Math.min(buffer.size - offset, bindingBytes - (bindingBytes % 4)) },
      });
    }
    if (blockBinding !== undefined) {
      entries.push({
        binding: blockBinding,
        resource: { buffer: queue.blocks, size: roundUp(blockSize || 1, UNIFORM_ROW) },
      });
    }
    const group = queue.checked(`bind the arguments of '${shownName(this.#entry)}'`, () =>
      queue.device.createBindGroup({ layout, entries }),
    );
    this.#bound = { key, group };
    return group;
  }
}
