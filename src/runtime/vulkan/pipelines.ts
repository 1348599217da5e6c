// The pipelines of one entry point: one for each choice of the constants that a launch sets.

import { cacheKey } from '../cache-key.ts';
import { callAsync, type Handle } from '../native.ts';
import { check, create, SHADER_STAGE_COMPUTE, Struct, vk, vkTry } from './api.ts';
import { PipelineCache } from './pipeline-cache.ts';
import { type SizeControl, sizeRequest } from './sub-groups.ts';

export interface PipelineSource {
  readonly device: Handle;
  readonly module: Handle;
  readonly cacheKey: string;
  readonly name: string;
  readonly layout: Handle;
  /** A kernel's start with its work-group size. */
  readonly specIds: readonly number[];
  readonly sizeControl: SizeControl | undefined;
  readonly subGroupSize: number | undefined;
}

const SHADER_STAGE_CREATE_INFO = 18;

function specializationInfo(ids: readonly number[], values: readonly number[]): unknown {
  return Struct.SpecializationInfo({
    count: ids.length,
    entries: Struct.SpecializationMapEntry(ids.map((id, index) => ({ id, offset: 4 * index, bytes: 4 }))),
    bytes: 4 * values.length,
    // Unlike a typed array, structs are copied, so they last as long as a call on another thread does.
    data: Struct.Word(values.map((word) => ({ word }))),
  });
}

export class Pipelines {
  readonly #source: PipelineSource;
  readonly #action: string;
  readonly #built = new Map<string, Handle>();

  constructor(source: PipelineSource) {
    this.#source = source;
    this.#action = `build kernel '${source.name}'`;
  }

  get(specValues: readonly number[]): Handle {
    const key = specValues.join();
    const known = this.#built.get(key);
    if (known) return known;
    const cache = this.#cacheFor(key);
    try {
      const pipeline = create(this.#action, vkTry.vkCreateComputePipelines, ...this.#arguments(specValues, cache));
      this.#built.set(key, pipeline);
      return pipeline;
    } finally {
      cache.close();
    }
  }

  async prepare(specValues: readonly number[]): Promise<void> {
    const key = specValues.join();
    if (this.#built.has(key)) return;
    const handle = new BigUint64Array(1);
    const cache = this.#cacheFor(key);
    try {
      check(
        await callAsync(vkTry.vkCreateComputePipelines, ...this.#arguments(specValues, cache), handle),
        this.#action,
      );
    } finally {
      cache.close();
    }
    // A launch may have built it meanwhile.
    if (this.#built.has(key)) vk.vkDestroyPipeline(this.#source.device, handle[0], null);
    else this.#built.set(key, handle[0]);
  }

  destroy(): void {
    for (const pipeline of this.#built.values()) vk.vkDestroyPipeline(this.#source.device, pipeline, null);
  }

  #cacheFor(key: string): PipelineCache {
    const source = this.#source;
    return new PipelineCache(source.device, cacheKey('vulkan', source.cacheKey, source.name, key));
  }

  #arguments(specValues: readonly number[], cache: PipelineCache): unknown[] {
    const { device, module, name, layout, specIds, sizeControl, subGroupSize } = this.#source;
    const info = Struct.ComputePipelineCreateInfo({
      stageType: SHADER_STAGE_CREATE_INFO,
      stage: SHADER_STAGE_COMPUTE,
      ...(sizeControl && subGroupSize && sizeRequest(sizeControl, subGroupSize, specValues)),
      module,
      name,
      specialization: specializationInfo(specIds, specValues),
      layout,
    });
    return [device, cache.handle, 1, info, null];
  }
}
