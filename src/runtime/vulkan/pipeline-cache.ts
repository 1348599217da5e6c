// What the driver compiled for one pipeline, kept in the user's cache from one process to the next.
import type { Handle } from '../native.ts';
import { readCache, writeCache } from '../user-cache.ts';
import { create, Struct, vk, vkTry } from './api.ts';

/** A driver that keeps a cache of its own, as lavapipe does, gives no more than this. */
const HEADER_BYTES = 32;

export class PipelineCache {
  readonly handle: Handle;
  readonly #device: Handle;
  readonly #key: string;
  readonly #storedBytes: number;

  constructor(device: Handle, key: string) {
    const data = readCache(key);
    const info = Struct.PipelineCacheCreateInfo({ bytes: data?.length ?? 0, data: data ?? null });
    this.handle = create('make a pipeline cache', vkTry.vkCreatePipelineCache, device, info, null);
    this.#device = device;
    this.#key = key;
    this.#storedBytes = data?.length ?? HEADER_BYTES;
  }

  /** Stores what the driver has added. */
  close(): void {
    const size = new BigUint64Array(1);
    vkTry.vkGetPipelineCacheData(this.#device, this.handle, size, null);
    if (size[0] > HEADER_BYTES && Number(size[0]) !== this.#storedBytes) {
      const data = new Uint8Array(Number(size[0]));
      const result = vkTry.vkGetPipelineCacheData(this.#device, this.handle, size, data);
      if (result === 0) writeCache(this.#key, data.subarray(0, Number(size[0])));
    }
    vk.vkDestroyPipelineCache(this.#device, this.handle, null);
  }
}
