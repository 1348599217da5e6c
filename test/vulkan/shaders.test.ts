import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runTool } from '../support/tools.ts';
import { compileValid, ON_VULKAN, run } from './support.ts';

const HLSL = `
struct Pair { float weight; uint count; };
[[vk::binding(0, 0)]] StructuredBuffer<Pair> pairs;
[[vk::binding(1, 0)]] RWStructuredBuffer<float> reversed;
groupshared float tile[4];

[numthreads(4, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
  tile[lane] = pairs[thread.x].weight * pairs[thread.x].count;
  GroupMemoryBarrierWithGroupSync();
  reversed[thread.x] = lerp(tile[3 - lane], 0.0f, 0.5f);
}`;

test("a compute shader from clang's HLSL front end runs with its buffers bound", ON_VULKAN, async () => {
  const pairs = new Uint32Array(16);
  for (let index = 0; index < 8; index++) {
    new Float32Array(pairs.buffer)[2 * index] = index;
    pairs[2 * index + 1] = 4;
  }
  for (const level of ['-O0', '-O2']) {
    const triple = ['-triple', 'spirv-unknown-vulkan1.3-compute', '-finclude-default-header', '-hlsl-entry', 'main'];
    const ir = runTool('clang-22', ['-cc1', ...triple, level, '-x', 'hlsl', '-emit-llvm', '-o', '-', '-'], HLSL);
    const [entry] = compileValid(ir, 'vulkan1.2').reflection.entryPoints;
    assert.deepEqual(entry.workGroupSize, [4, 1, 1]);
    assert.deepEqual(entry.bindings.map(({ name }) => name).sort(), ['pairs', 'reversed']);
    const [, out] = await run(ir, [pairs, new Float32Array(8)], { global: 8 });
    assert.deepEqual(out, [6, 4, 2, 0, 14, 12, 10, 8], level);
  }
});
