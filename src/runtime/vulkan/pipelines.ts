// The pipelines of one entry point: one for each choice of the constants that a launch sets.
import type { Specialization } from '../driver.ts';
import { callAsync, type Handle } from '../native.ts';
import { bytesOf } from '../scalars.ts';
import { check, create, SHADER_STAGE_COMPUTE, Struct, vk, vkTry } from './api.ts';

export interface PipelineSource {
  readonly device: Handle;
  readonly module: Handle;
  readonly name: string;
  readonly layout: Handle;
  /** The constants that were set when the module was loaded. */
  readonly specializations: readonly Specialization[];
  readonly specIds: readonly number[];
}

const SHADER_STAGE_CREATE_INFO = 18;

function specializationInfo(constants: readonly Specialization[]): unknown {
  if (constants.length === 0) return null;
  const data = new Uint8Array(8 * constants.length);
  const entries = constants.map(({ id, bytes }, index) => {
    data.set(bytes, 8 * index);
    return { id, offset: 8 * index, bytes: bytes.length };
  });
  return Struct.SpecializationInfo({
    count: entries.length,
    entries: Struct.SpecializationMapEntry(entries),
    bytes: data.length,
    // An array is copied into the call, so that it lasts as long as the call does.
    data: Struct.Words([...new Uint32Array(data.buffer)].map((word) => ({ word }))),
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
    const pipeline =
      this.#built.get(key) ?? create(this.#action, vkTry.vkCreateComputePipelines, ...this.#arguments(specValues));
    this.#built.set(key, pipeline);
    return pipeline;
  }

  async prepare(specValues: readonly number[]): Promise<void> {
    const key = specValues.join();
    if (this.#built.has(key)) return;
    const handle = new BigUint64Array(1);
    check(await callAsync(vkTry.vkCreateComputePipelines, ...this.#arguments(specValues), handle), this.#action);
    // A launch may have built it meanwhile.
    if (this.#built.has(key)) vk.vkDestroyPipeline(this.#source.device, handle[0], null);
    else this.#built.set(key, handle[0]);
  }

  destroy(): void {
    for (const pipeline of this.#built.values()) vk.vkDestroyPipeline(this.#source.device, pipeline, null);
  }

  #arguments(specValues: readonly number[]): unknown[] {
    const { device, module, name, layout, specializations, specIds } = this.#source;
    const ofLaunch = specIds.map((id, index) => ({ id, bytes: bytesOf(Uint32Array.of(specValues[index])) }));
    const info = Struct.ComputePipelineCreateInfo({
      stageType: SHADER_STAGE_CREATE_INFO,
      stage: SHADER_STAGE_COMPUTE,
      module,
      name,
      specialization: specializationInfo([...specializations, ...ofLaunch]),
      layout,
    });
    return [device, null, 1, info, null];
  }
}
