import assert from 'node:assert/strict';
import { test } from 'node:test';
import { testDevice } from '../support/launch.ts';
import { runTool } from '../support/tools.ts';
import { compileValid, ON_VULKAN, run } from './support.ts';

// Debian's clang comes without hlsl.h, so the shaders call the builtins behind it.
const TYPES = 'typedef unsigned int uint; typedef vector<uint, 3> uint3; typedef vector<float, 3> float3;\n';

function irOf(source, level) {
  const target = ['-triple', 'spirv-unknown-vulkan1.3-compute', '-hlsl-entry', 'main'];
  return runTool('clang-22', ['-cc1', ...target, level, '-x', 'hlsl', '-emit-llvm', '-o', '-', '-'], TYPES + source);
}

function bindingsOf(ir) {
  const [{ bindings }] = compileValid(ir, 'vulkan1.2').reflection.entryPoints;
  return bindings.map(({ name, set, binding, kind }) => `${set}.${binding} ${name} ${kind}`).sort();
}

for (const level of ['-O0', '-O2']) {
  test(`structured buffers, shared memory and a barrier at ${level}`, ON_VULKAN, async () => {
    const ir = irOf(
      `struct Pair { float weight; uint count; };
      [[vk::binding(0, 0)]] StructuredBuffer<Pair> pairs;
      [[vk::binding(1, 0)]] RWStructuredBuffer<float> reversed;
      groupshared float tile[4];
      [numthreads(4, 1, 1)]
      void main(uint3 thread : SV_DispatchThreadID, uint lane : SV_GroupIndex) {
        tile[lane] = pairs[thread.x].weight * pairs[thread.x].count;
        __builtin_hlsl_group_memory_barrier_with_group_sync();
        reversed[thread.x] = __builtin_hlsl_lerp(tile[3 - lane], 0.0f, 0.5f);
      }`,
      level,
    );
    const pairs = new Uint32Array(16).fill(4);
    for (let index = 0; index < 8; index++) new Float32Array(pairs.buffer)[2 * index] = index;
    assert.deepEqual(compileValid(ir).reflection.entryPoints[0].workGroupSize, [4, 1, 1]);
    assert.deepEqual(bindingsOf(ir), ['0.0 pairs storage-buffer', '0.1 reversed storage-buffer']);
    const [, out] = await run(ir, [pairs, new Float32Array(8)], { global: 8 });
    assert.deepEqual(out, [6, 4, 2, 0, 14, 12, 10, 8]);
  });

  test(`a constant buffer keeps its padding at ${level}`, ON_VULKAN, async () => {
    const ir = irOf(
      `[[vk::binding(0)]] cbuffer Settings { float scale; float3 direction; uint count; float steps[3]; };
      [[vk::binding(1)]] RWStructuredBuffer<float> results;
      [numthreads(4, 1, 1)]
      void main(uint3 thread : SV_DispatchThreadID) {
        if (thread.x < count) results[thread.x] = direction.y * scale + steps[thread.x];
      }`,
      level,
    );
    assert.deepEqual(bindingsOf(ir), ['0.0 Settings uniform-buffer', '0.1 results storage-buffer']);
    const settings = new Float32Array(24);
    Object.assign(settings, { 0: 2, 5: 100, 8: 1, 12: 2, 16: 3 });
    new Uint32Array(settings.buffer)[7] = 3;
    const [, out] = await run(ir, [settings, new Float32Array(4)], { global: 4 });
    assert.deepEqual(out, [201, 202, 203, 0]);
  });

  test(`implicit bindings, a counter and bit functions at ${level}`, ON_VULKAN, async () => {
    const ir = irOf(
      `AppendStructuredBuffer<uint> found;
      [[vk::binding(0)]] StructuredBuffer<uint> words;
      [numthreads(4, 1, 1)]
      void main(uint3 thread : SV_DispatchThreadID) {
        uint word = words[thread.x];
        if (word) found.Append(__builtin_hlsl_dot4add_u8packed(word, 0x01010101u, 1000 * __builtin_hlsl_elementwise_firstbithigh(word)));
      }`,
      level,
    );
    const names = ['0.0 words', '0.1 found', '0.2 found.counter'].map((name) => `${name} storage-buffer`);
    assert.deepEqual(bindingsOf(ir), names);
    const args = [Uint32Array.of(0, 0x0102, 0, 0xff000001), new Uint32Array(2), new Uint32Array(1)];
    const [, found, counter] = await run(ir, args, { global: 4 });
    assert.deepEqual([found.sort((a, b) => a - b), counter], [[8003, 31256], [2]]);
  });
}

for (const level of ['-O0', '-O2']) {
  test(`arrays of resources, their lengths, and buffers chosen by each thread at ${level}`, ON_VULKAN, async () => {
    const ir = irOf(
      `struct Triple { uint parts[3]; };
      [[vk::binding(0)]] StructuredBuffer<Triple> tables[3];
      [[vk::binding(1)]] RWStructuredBuffer<uint> even;
      [[vk::binding(2)]] RWStructuredBuffer<uint> odd;
      [[vk::binding(3)]] RWByteAddressBuffer bytes;
      AppendStructuredBuffer<uint> queues[2] : register(u4);
      [[vk::binding(6)]] RWBuffer<float> texels[2];
      [numthreads(3, 1, 1)]
      void main(uint3 thread : SV_DispatchThreadID) {
        uint count, stride, size, width;
        tables[thread.x].GetDimensions(count, stride);
        bytes.GetDimensions(size);
        texels[thread.x & 1].GetDimensions(width);
        RWStructuredBuffer<uint> target = even, other = odd;
        for (uint turn = 0; turn < thread.x; turn++) { RWStructuredBuffer<uint> was = target; target = other; other = was; }
        target[thread.x] = 1000 * count + 10 * tables[thread.x][count - 1].parts[2] + uint(texels[thread.x & 1][width - 1]);
        if (thread.x == 2) other[0] = size;
        if (thread.x > 0) queues[thread.x - 1].Append(tables[0][0].parts[thread.x]);
      }`,
      level,
    );
    const [{ bindings }] = compileValid(ir).reflection.entryPoints;
    assert.deepEqual(bindings.filter(({ binding }) => binding === 0).at(-1).count, 3);
    const device = await testDevice('vulkan');
    const tables = [3, 6, 9].map((length) => Uint32Array.from({ length }, (_, index) => index + 1));
    const words = (...lengths) => lengths.map((length) => new Uint32Array(length));
    const texels = [
      [1, 2],
      [3, 4, 5],
    ].map((row) => {
      const options = { width: row.length, buffer: true };
      return device.image(options, Float32Array.from(row.flatMap((value) => [value, 0, 0, 0])));
    });
    const results = await run(ir, [...tables, ...words(3, 3, 5, 1, 1, 1, 1), ...texels], { global: 3 });
    assert.deepEqual(results.slice(3, 5), [
      [1032, 0, 3092],
      [20, 2065, 0],
    ]);
    assert.deepEqual(results.slice(6, 10), [[2], [3], [1], [1]]);
  });
}
