// WebGPU copies whole words between two buffers. Any other copy goes through a buffer of its own, and a shader.
import { BufferUsage, roundUp, WIDEST_ALIGNMENT } from './api.ts';
import type { Queue } from './queue.ts';

const GROUP_SIZE = 64;
/** Within the groups that one dispatch may have. */
const CHUNK_BYTES = 8 << 20;
const NO_BLOCK = new Uint8Array(0);

/** The source starts with three words: where its bytes start, where they go, and how many they are. */
const SHADER = `
@group(0) @binding(0) var<storage> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> words: array<u32>;
@compute @workgroup_size(${GROUP_SIZE}) fn copy(@builtin(global_invocation_id) id: vec3u) {
  for (var byte = 0u; byte < 4u; byte++) {
    let place = 4u * id.x + byte - source[1];
    if place >= source[2] { continue; }
    let at = source[0] + place;
    words[id.x] = insertBits(words[id.x], source[at / 4u] >> (at % 4u * 8u), byte * 8u, 8u);
  }
}`;
const HEADER_BYTES = 12;

const pipelines = new WeakMap<Queue, GPUComputePipeline>();

function pipelineOf(queue: Queue): GPUComputePipeline {
  const { device } = queue;
  const pipeline =
    pipelines.get(queue) ??
    device.createComputePipeline({ layout: 'auto', compute: { module: device.createShaderModule({ code: SHADER }) } });
  pipelines.set(queue, pipeline);
  return pipeline;
}

function copyChunk(queue: Queue, source: GPUBuffer, from: number, target: GPUBuffer, to: number, size: number): void {
  const { device } = queue;
  const [skipped, lead] = [from % 4, to % WIDEST_ALIGNMENT];
  const [read, written] = [roundUp(skipped + size, 4), roundUp(lead + size, 4)];
  const staging = device.createBuffer({
    size: HEADER_BYTES + read,
    usage: BufferUsage.Storage | BufferUsage.CopyTarget,
  });
  device.queue.writeBuffer(staging, 0, Uint32Array.of(HEADER_BYTES + skipped, lead, size));
  queue.record((encoder) => encoder.copyBufferToBuffer(source, from - skipped, staging, HEADER_BYTES, read));
  const pipeline = pipelineOf(queue);
  const resources = [{ buffer: staging }, { buffer: target, offset: to - lead, size: written }];
  const entries = resources.map((resource, binding) => ({ binding, resource }));
  queue.dispatch(NO_BLOCK, (pass) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(Math.ceil(written / 4 / GROUP_SIZE));
  });
  queue.afterSubmit(() => staging.destroy());
}

export function copyBytes(
  queue: Queue,
  source: GPUBuffer,
  from: number,
  target: GPUBuffer,
  to: number,
  size: number,
): void {
  if (source !== target && [from, to, size].every((bytes) => bytes % 4 === 0)) {
    queue.record((encoder) => encoder.copyBufferToBuffer(source, from, target, to, size));
    return;
  }
  queue.checked(`copy ${size} bytes`, () => {
    for (let done = 0; done < size; done += CHUNK_BYTES) {
      copyChunk(queue, source, from + done, target, to + done, Math.min(CHUNK_BYTES, size - done));
    }
  });
}
