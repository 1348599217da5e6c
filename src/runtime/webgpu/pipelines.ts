// A kernel's pipelines: one for each way that its buffers coincide, its images' formats, and its constants.
import { refuse, type VoluteError } from '../../support/diagnostic.ts';
import { type EntryPoint, type ImageDescription, type KernelAbi, shownName } from '../../target/reflection.ts';
import { COMPUTE_STAGE } from './api.ts';
import type { WebGpuImage } from './image.ts';
import type { Queue } from './queue.ts';
import { mergeBindings, type Sharer, setTexels, splitKernel } from './shader-text.ts';

export interface BoundImage {
  readonly binding: number;
  readonly access: ImageDescription['access'];
  readonly image: WebGpuImage;
}

/** What a launch's pipeline depends on. */
export interface Variant {
  /** Each list shares its first binding. */
  readonly merged: readonly (readonly Sharer[])[];
  readonly images: readonly BoundImage[];
  /** By id. */
  readonly constants: Readonly<Record<number, number>>;
}

export interface Pipeline {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
  /** False until WebGPU has said that it is valid, since an invalid one voids its whole batch. */
  isSound: boolean;
  failure: VoluteError | undefined;
}

interface Shader {
  readonly module: GPUShaderModule;
  readonly layout: GPUBindGroupLayout;
}

const SAMPLE_TYPES: Readonly<Record<string, GPUTextureSampleType>> = {
  f32: 'unfilterable-float',
  i32: 'sint',
  u32: 'uint',
};

function imageLayout({
  access,
  image: { viewDimension, format, scalar },
}: BoundImage): Partial<GPUBindGroupLayoutEntry> {
  if (access === 'read') return { texture: { viewDimension, sampleType: SAMPLE_TYPES[scalar] } };
  return { storageTexture: { viewDimension, format, access: access === 'write' ? 'write-only' : access } };
}

function shaderKey({ merged, images }: Variant): string {
  return JSON.stringify([merged, images.map(({ access, image }) => (access === 'read' ? image.scalar : image.format))]);
}

function pipelineKey(variant: Variant): string {
  const isPlain = variant.merged.length + variant.images.length === 0;
  return `${isPlain ? '' : shaderKey(variant)}${Object.values(variant.constants)}`;
}

export class Pipelines {
  readonly #queue: Queue;
  readonly #entry: EntryPoint;
  readonly #text: readonly [shared: string, own: string];
  readonly #shaders = new Map<string, Shader>();
  readonly #pipelines = new Map<string, Pipeline>();

  constructor(queue: Queue, code: string, entry: EntryPoint) {
    this.#queue = queue;
    this.#entry = entry;
    this.#text = splitKernel(code, entry.wgslName as string);
  }

  get(variant: Variant): Pipeline {
    const key = pipelineKey(variant);
    const known = this.#pipelines.get(key);
    if (known?.failure) throw known.failure;
    if (known) return known;
    const build = (): Pipeline => {
      const pipeline = this.#queue.device.createComputePipeline(this.#descriptor(variant));
      return { pipeline, layout: this.#shader(variant).layout, isSound: false, failure: undefined };
    };
    const built: Pipeline = this.#queue.checked(this.#action, build, (failure) => {
      built.isSound = !failure;
      built.failure = failure;
    });
    this.#pipelines.set(key, built);
    return built;
  }

  async prepare(variant: Variant): Promise<void> {
    const key = pipelineKey(variant);
    if (this.#pipelines.has(key)) return;
    const queue = this.#queue;
    const descriptor = queue.checked(this.#action, () => this.#descriptor(variant));
    const building = queue.include(queue.device.createComputePipelineAsync(descriptor));
    const pipeline = await building.catch(async ({ message }: Error) => {
      await queue.finish();
      return refuse(`WebGPU could not ${this.#action}: ${message}`);
    });
    this.#pipelines.set(key, { pipeline, layout: this.#shader(variant).layout, isSound: true, failure: undefined });
  }

  get #action(): string {
    return `build kernel '${shownName(this.#entry)}'`;
  }

  #descriptor(variant: Variant): GPUComputePipelineDescriptor {
    const { module, layout } = this.#shader(variant);
    return {
      layout: this.#queue.device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module, entryPoint: this.#entry.wgslName, constants: variant.constants },
    };
  }

  #shader(variant: Variant): Shader {
    const key = shaderKey(variant);
    const { device } = this.#queue;
    const shader = this.#shaders.get(key) ?? {
      module: device.createShaderModule({ code: this.#code(variant) }),
      layout: device.createBindGroupLayout({ entries: this.#layoutEntries(variant) }),
    };
    this.#shaders.set(key, shader);
    return shader;
  }

  #code({ merged, images }: Variant): string {
    let [shared, own] = this.#text;
    for (const sharers of merged) own = mergeBindings(own, sharers);
    for (const { binding, image } of images) own = setTexels(own, binding, image.format, image.scalar);
    return shared + own;
  }

  #layoutEntries({ merged, images }: Variant): GPUBindGroupLayoutEntry[] {
    const { buffers = [], blockBinding } = this.#entry.abi as KernelAbi;
    const entries: Omit<GPUBindGroupLayoutEntry, 'visibility'>[] = images.map((each) => ({
      binding: each.binding,
      ...imageLayout(each),
    }));
    for (const { binding, access } of buffers) {
      const first = merged.find((sharers) => sharers.some((each) => each.binding === binding))?.[0];
      if (first && first.binding !== binding) continue;
      entries.push({ binding, buffer: { type: first || access !== 'read' ? 'storage' : 'read-only-storage' } });
    }
    if (blockBinding !== undefined) entries.push({ binding: blockBinding, buffer: { hasDynamicOffset: true } });
    return entries.map((entry) => ({ ...entry, visibility: COMPUTE_STAGE }));
  }
}
