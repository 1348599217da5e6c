// What the playground makes of text before any browser is involved.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { hostLaunchOf } from '../../playground/compiler/host-launch.ts';
import { detectLanguage } from '../../playground/languages.ts';
import { launchRows } from '../../playground/launch/rows.ts';

const buffer = (name, type = 'f32') => ({ name, kind: 'buffer', type });
const value = (name, type = 'i32') => ({ name, kind: 'value', type });
const entryOf = (...list) => ({ name: '_Z1k', sourceName: 'ns::k<float>', arguments: list });

test('a language is told from its text, and from its name only where the text does not say', () => {
  const cases = [
    ['// kernel void f()\n__global__\nvoid k() {}', 'a.cl', 'cuda'],
    ['__global__ void k() {}', 'A.HIP', 'hip'],
    ['/* from __global__ */ __kernel\tvoid f() {}', 'a.cu', 'opencl'],
    ['template <class T> T id(T x);\nkernel void f() {}', '', 'opencl-c++'],
    ['@text = constant [10 x i8] c"__global__"', 'a.cu', 'llvm'],
    ['#define declare (x) @\nkernel void f() {}', '', 'opencl'],
    ['; SPIR-V\n   OpCapability Shader\n%1 = OpTypeVoid', 'a.ll', 'spirv'],
    ['module {\n  spirv.module Logical GLSL450 {\n%0 = spirv.Constant', '', 'mlir'],
    ['int twice(int x);', 'a.cl', 'opencl'],
  ];
  for (const [text, file, language] of cases) assert.equal(detectLanguage(text, file), language, text);
});

test('a launch is read from host code as far as arithmetic on constants gives it', () => {
  const entry = entryOf(buffer('a'), value('n'), value('scale', 'f32'));
  const launchIn = (host) => hostLaunchOf(host, entry);
  assert.deepEqual(
    launchIn(`#define N (1 << 10) // of 2 * 512
      int threads = 100, blocks = (N + threads - 1) / threads; size_t bytes = N * sizeof(float4);
      cudaMalloc((void **)&d_a, bytes); // k<<<1, 1>>>(a, 0, 0);
      k<float><<<blocks, threads, threads * sizeof(unsigned short)>>>(d_a, N - 2 - 0x10, -1.5e-1f);`),
    { groups: [11], local: [100], localBytes: 200, values: [16384, 1006, -0.15] },
  );
  assert.deepEqual(
    launchIn(`void go(int w) { dim3 block(16, 8, 1), grid = dim3(ceil(w / (float)block.x), H / block.y);
      k<<<grid, block>>>(a + 1, w, 1.0 / 4); }
      const int H = 64; int main() { int w = 100; go(w); }`),
    { groups: [7, 8], local: [16, 8], localBytes: undefined, values: [undefined, 100, 0.25] },
  );
  assert.deepEqual(launchIn('int n = atoi(argv[1]), a = b + b, b = a + a; k<<<n, a>>>(p, n / 0, f(1, 2));'), {
    groups: undefined,
    local: undefined,
    localBytes: undefined,
    values: [undefined, undefined, undefined],
  });
});

test('guesses follow the kernel, and what has been typed', () => {
  const formOf = (list, habits, typed = {}, host = { values: [] }) => {
    const usual = { dimensions: 1, hasGroups: true, tile: [], outputs: [] };
    const launchable = { entry: entryOf(...list), variables: [], isCuda: true, habits: { ...usual, ...habits }, host };
    return launchRows(launchable, (key) => typed[key]).flatMap(({ fields }) => fields.map((field) => field.value));
  };
  const list = [buffer('a'), buffer('result'), value('n')];
  assert.deepEqual(formOf(list, {}), ['4', '256', 'f32[1024]', 'index', 'f32[1024]', 'zeros', '1024']);
  assert.deepEqual(formOf(list, { hasGroups: false, tile: [70] }).slice(0, 3), ['1', '64', 'f32[64]']);
  assert.deepEqual(formOf(list, {}, { n: '5000' }).slice(0, 3), ['4', '256', 'f32[5000]']);
  assert.deepEqual(formOf(list, { dimensions: 2, tile: [32, 33] }).slice(0, 3), ['4, 4', '32, 32', 'f32[128, 128]']);
  const filter = [buffer('rgb', 'u8'), value('width'), value('height')];
  assert.deepEqual(formOf(filter, { dimensions: 2 }, { '#groups': '4, 2' }).slice(2), [
    'u8[32, 64]',
    'picture',
    '64',
    '32',
  ]);
  assert.equal(formOf(filter, { dimensions: 2 }, {}, { values: [3 * 30 * 20, 30, 20] })[2], 'u8[20, 30, 3]');
});
