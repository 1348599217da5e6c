// What a finding says, and the rules of synchronization that decide whether there is one.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FindingsError, openDevice } from '../../src/runtime/index.ts';
import { VoluteError } from '../../src/support/diagnostic.ts';
import { needs } from '../support/tools.ts';
import { emulate, findingsOf, irOf } from './support.ts';

const withClang = needs('clang-22');

/** Each case is a body for `k(out, in)` on two groups of 64, after the kinds of finding that it has. */
function testCases(file, kernelOf, before, cases) {
  test(`the rules of ${file}`, withClang, async () => {
    const entries = Object.entries(cases);
    const source = before + entries.map(([, [, body]], index) => kernelOf(`k${index}`, body)).join('\n');
    const program = await emulate(irOf(file, source), { stepLimit: 1e6, print() {} });
    const found = {};
    for (const [index, [name]] of entries.entries()) {
      const args = [new Uint32Array(256), Uint32Array.from({ length: 256 }, (_, at) => at + 1)];
      const findings = await findingsOf(program.launch(`k${index}`, { global: 128, local: 64 }, args));
      found[name] = [...new Set(findings.map(({ kind }) => kind))].join();
    }
    assert.deepEqual(found, Object.fromEntries(entries.map(([name, [kinds]]) => [name, kinds])));
  });
}

const lastBlock = (fence) => `__shared__ bool last;
  if (t == 0) { out[1 + blockIdx.x] = in[g]; ${fence}; last = atomicAdd(out, 1) == 1; }
  __syncthreads();
  if (last && t == 5) out[3] = out[1] + out[2];`;
const lock = (inside, after = '') => `for (bool done = false; !done;) if (atomicCAS(out, 0, 1) == 0) {
  __threadfence(); ${inside}; __threadfence(); ${after}; atomicExch(out, 0); done = true; }`;
const warpSum = (sync) => `__shared__ volatile unsigned s[64]; s[t] = in[g]; __syncthreads();
  if (t < 32) for (int d = 32; d; d /= 2) { unsigned v = s[t] + s[t + d]; ${sync}; s[t] = v; ${sync}; }`;

testCases(
  'cuda.cu',
  (name, body) => `extern "C" __global__ void ${name}(unsigned *out, const unsigned *in) {
    unsigned t = threadIdx.x, g = blockIdx.x * 64 + t; ${body} }`,
  `#include <cassert>
  __constant__ unsigned table[4];
  __device__ unsigned depth(unsigned n) { unsigned v[2] = {n, 1}; return n ? depth(n - 1) + v[n & 1] : 0; }
  struct Flags { unsigned low : 3, high : 4; char letter; double wide; };
  struct alignas(16) Padded { float x, y, z; };\n`,
  {
    'the last block, after a fence': ['', lastBlock('__threadfence()')],
    'the last block, without a fence': ['race', lastBlock('')],
    'the last block, with a fence for the block': ['race', lastBlock('__threadfence_block()')],
    'a block that one thread releases': [
      '',
      `out[8 + g] = t; __syncthreads();
      if (t == 0) { __threadfence(); if (atomicAdd(out, 1) == 1) out[1] = out[8 + 40]; }`,
    ],
    'a store after the release': [
      'race',
      `if (t == 0) { __threadfence(); out[1 + blockIdx.x] = 1; if (atomicAdd(out, 1) == 1) out[3] = out[1]; }`,
    ],
    'a counter that the last one resets': ['', 'if (atomicAdd(out, 1) == 127) *out = 0;'],
    'a counter that one resets unseen': ['race', 'atomicAdd(out, 1); if (g == 127) *out = 0;'],
    'a lock': ['', lock('out[1] += t')],
    'a store that the lock does not cover': ['race', lock('', 'out[1] += t')],
    'a volatile flag that a later warp sets': [
      '',
      `volatile unsigned *flag = out + blockIdx.x;
      if (t == 0) { while (!*flag); out[4 + blockIdx.x] = out[2 + blockIdx.x]; }
      if (t == 63) { out[2 + blockIdx.x] = 7; __threadfence(); *flag = 1; }`,
    ],
    'a flag that nobody sets': ['step-limit', 'while (atomicAdd(out, 0) == 0);'],
    'a compare-and-swap loop': [
      '',
      'unsigned old = *out, seen; do { seen = old; old = atomicCAS(out, seen, seen + t); } while (old != seen);',
    ],
    'one value stored by all': ['', 'if (in[g] > 3) out[0] = 1;'],
    'a warp that synchronizes': ['', warpSum('__syncwarp()')],
    'a warp that counts on lockstep': ['race', warpSum('')],
    '__syncwarp across warps': ['race', '__shared__ unsigned s[64]; s[t] = t; __syncwarp(); out[g] = s[t ^ 32];'],
    '__syncwarp of half a warp': [
      'race',
      '__shared__ unsigned s[64]; s[t] = t; __syncwarp(t & 16 ? 0xffff0000 : 0xffff); out[g] = s[t ^ 16];',
    ],
    'threads that have exited': ['', 'if (t >= 40) return; __syncthreads(); out[g] = __ballot_sync(~0u, t & 1);'],
    'threads that go around a barrier': ['divergence', 'if (t < 40) __syncthreads(); out[g] = t;'],
    'lanes that go around a shuffle': [
      'divergence',
      'unsigned v = t; if (t < 16) v = __shfl_sync(~0u, v, 0); out[g] = v;',
    ],
    'lanes of a mask at a barrier': ['divergence', 'if (t & 1) __syncwarp(); __syncthreads();'],
    'a lane outside its mask': ['divergence', 'out[g] = __ballot_sync(0xffff, t);'],
    'one mask in two branches': [
      '',
      'if (t & 1) out[g] = __shfl_sync(~0u, t, 0); else out[g] = __shfl_sync(~0u, t, 1);',
    ],
    'a shuffle from a lane that has exited': [
      'uninitialized',
      'if (t >= 20) return; out[g] = __shfl_down_sync(~0u, t, 1);',
    ],
    'an unset value that no lane takes': ['', 'unsigned v; if (t % 32 == 0) v = t; out[g] = __shfl_sync(~0u, v, 0);'],
    'bit fields and padding': [
      '',
      `Flags f; f.low = t; f.high = 1; f.letter = 'a'; f.wide = 1; Padded p; p.x = p.y = p.z = t;
      if (g < 8) { ((Flags *)out)[g] = f; ((Padded *)out)[8 + g] = p; }`,
    ],
    'a variable whose life starts again': [
      'uninitialized',
      'for (int i = 0; i < in[1]; i++) { unsigned v; if (i == 0) v = 1; out[g] += v; }',
    ],
    'a store to constant memory': ['constant-write', 'table[t % 4] = 1;'],
    'a failed assertion': ['assertion', 'assert(in[g] < 100);'],
    'an unused load': ['out-of-bounds', 'unsigned unused = in[g + 200];'],
    'a far index': ['out-of-bounds', 'out[t - 1] = 1;'],
    'a shared address that strays': [
      'out-of-bounds',
      '__shared__ unsigned s[64]; *(unsigned *)__cvta_shared_to_generic((unsigned)__cvta_generic_to_shared(s) + 4 * t + 4) = 1;',
    ],
    recursion: ['', 'out[g] = depth(t);'],
    'endless recursion': ['stack-overflow', 'out[g] = depth(t - 1);'],
    'an endless loop that prints': ['step-limit', 'for (;;) printf("%d", t);'],
  },
);

const handOver = (store, load) => `volatile global atomic_uint *flag = (volatile global atomic_uint *)out;
  if (g == 0) { out[1] = 5; atomic_store_explicit(flag, 1, memory_order_${store}); }
  if (g == 99 && atomic_load_explicit(flag, memory_order_${load})) out[2] = out[1];`;

testCases(
  'opencl.cl',
  (name, body) => `kernel void ${name}(global uint *out, global const uint *in) {
    uint t = get_local_id(0), g = get_global_id(0); ${body} }`,
  '',
  {
    'release and acquire': ['', handOver('release', 'acquire')],
    'no release': ['race', handOver('relaxed', 'acquire')],
    'no acquire': ['race', handOver('release', 'relaxed')],
    'atomics for one group, from two': [
      'race',
      'atomic_fetch_add_explicit((global atomic_uint *)out, 1, memory_order_relaxed, memory_scope_work_group);',
    ],
    'a sub-group barrier': [
      '',
      'local uint s[64]; s[t] = t; sub_group_barrier(CLK_LOCAL_MEM_FENCE); out[g] = s[t ^ 1];',
    ],
    'a part of a sub-group': ['divergence', 'if (t % 3) out[g] = sub_group_reduce_add(t);'],
    'a part of a work-group': ['divergence', 'if (t < 32) out[g] = work_group_reduce_add(t);'],
    'an index that leaves a member': [
      'out-of-bounds',
      'struct { uint a[2], b; } s = {{1, 2}, 3}; out[g] = s.a[t % 3];',
    ],
    'rows as one array, and back from the end of one': [
      '',
      'uint m[2][2] = {{1, 2}, {3, 4}}; out[g] = (&m[0][0])[t % 4] + (&m[t % 2][in[1]])[-1];',
    ],
    'neighbouring bytes': ['', 'out[g + 64] = 1; ((global uchar *)out)[g] = t;'],
    'three lanes of four': ['', 'float3 v; v.x = v.y = v.z = t; if (g < 64) ((global float3 *)out)[g] = v;'],
    'a part that is masked off': ['', 'union { uint whole; uchar low; } u; u.low = t; out[g] = u.whole & 255;'],
  },
);

const RACE = `kernel void k(global uint *out, local uint *tile) {
\tuint t = get_local_id(1);
  for (int round = 0; round < 3; round++) tile[t] = round + t;
  out[get_global_id(1)] = tile[3 - t];
}`;
const RACE_LAUNCH = { global: [1, 8], local: [1, 4] };

test('a finding is structured, names both sides, and comes once', withClang, async () => {
  const program = await emulate(irOf('race.cl', `\uFEFF${RACE.replaceAll('\n', '\r\n')}`));
  const error = await program
    .launch('k', RACE_LAUNCH, [new Uint32Array(8), { localBytes: 16 }])
    .catch((thrown) => thrown);
  assert.ok(error instanceof FindingsError && error instanceof VoluteError);
  const [{ places, ...finding }, ...others] = error.findings;
  assert.deepEqual(others, []);
  assert.deepEqual(finding, {
    kind: 'race',
    kernel: 'k',
    variable: 'tile',
    index: 2,
    message:
      "data race: work-item (0, 2) (local 0,2 in group 0,0) writes 'tile[2]', which work-item (0, 1) (local 0,1 in group 0,0) reads, and nothing orders the two",
  });
  assert.deepEqual(
    places.map(({ line, column, sourceLine, workItem }) => [line, column, sourceLine, workItem]),
    [
      [3, 51, RACE.split('\n')[2], { global: [0, 2], local: [0, 2], group: [0, 0] }],
      [4, 27, RACE.split('\n')[3], { global: [0, 1], local: [0, 1], group: [0, 0] }],
    ],
  );
  assert.match(error.message, /race\.cl:3:51: error: .*\n.*\n {50}\^\n.*race\.cl:4:27: note: /);
});

test('a listener hears of a finding once, and the launch then succeeds', withClang, async () => {
  const heard = [];
  const program = await emulate(irOf('heard.cl', RACE), { onFinding: ({ kind }) => heard.push(kind) });
  for (const _ of [1, 2]) await program.launch('k', RACE_LAUNCH, [new Uint32Array(8), { localBytes: 16 }]);
  assert.deepEqual(heard, ['race']);
});

const COPY = `target triple = "spir64"
define spir_kernel void @k(ptr addrspace(1) %to, ptr addrspace(1) %from, i64 %index) {
  %place = getelementptr i32, ptr addrspace(1) %from, i64 %index
  %value = load i32, ptr addrspace(1) %place
  store i32 %value, ptr addrspace(1) %to
  ret void
}`;

for (const triple of ['spir64', 'spir']) {
  test(`a view has bounds of its own on ${triple}, and IR text is its own source`, async () => {
    await using device = await openDevice({ api: 'emulator' });
    const program = await device.load(COPY.replace('spir64', triple), { file: 'copy.ll' });
    const [to, from] = [new Uint32Array(1), device.buffer(Uint32Array.of(1, 2, 3, 4)).view(1, 2)];
    await program.launch('k', { global: 1 }, [to, from, 1]);
    assert.equal(to[0], 3);
    const [{ message, places }] = await findingsOf(program.launch('k', { global: 1 }, [to, from, 2]));
    assert.equal(message, "out of bounds: work-item 0 reads 'from[2]', past the end of its 2 elements");
    assert.deepEqual([places[0].file, places[0].line], ['copy.ll', 4]);
  });
}

test('the findings of a launch that nobody awaits fail the next wait, once', async () => {
  await using device = await openDevice({ api: 'emulator' });
  const program = await device.load(COPY);
  const [to, from] = [device.buffer(Uint32Array, 1), device.buffer(Uint32Array.of(5))];
  for (const wait of [() => to.read(), () => device.finish()]) {
    for (const index of [1, 0]) program.launch('k', { global: 1 }, [to, from, index]);
    await assert.rejects(wait(), FindingsError);
    assert.deepEqual([...(await to.read())], [5]);
  }
});

test('without checks nothing is found, and a wild access is still an error', async () => {
  const program = await emulate(COPY, { checks: false });
  const launch = (index) => program.launch('k', { global: 1 }, [new Uint32Array(1), new Uint32Array(1), index]);
  await launch(1);
  await assert.rejects(launch(2 ** 29), /went outside the emulator's memory/);
});
