// What a new user gets wrong, and whether the error says so.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { openDevice } from '../../src/runtime/index.ts';
import { compileSource } from '../../src/source/node/index.ts';
import { needsDriver, testDevice } from '../support/launch.ts';
import { needs, volute } from '../support/tools.ts';
import { DRIVERS, lazy, refusal } from './support.ts';

const CUDA = `__global__ void copy(int *to) {
  extern __shared__ int from[];
  to[threadIdx.x] = from[threadIdx.x];
}`;
const source = lazy(() => compileSource(CUDA));

for (const driver of DRIVERS) {
  test(
    `on ${driver}, a wrong launch names the kernel as its source does`,
    needsDriver(driver, 'clang-22'),
    async () => {
      using program = await (await testDevice(driver)).load(await source());
      const args = [new Int32Array(1), { localBytes: 4 }];
      const cases = [
        [{ groups: 1 }, args, /kernel 'copy' by its groups needs a local size/],
        [{ global: 1, local: 2 ** 20 }, args, /of kernel 'copy' is over/],
        [{ global: { x: 1 } }, args, /the global size must be .*, not \{ x \}/],
        [{ global: 1 }, args.slice(0, 1), /kernel 'copy' takes 2 .*, a size of local memory, is missing/],
        [{ global: 1 }, [1, 4], /argument 1 \('to'\) of kernel 'copy'/],
        [{ global: 1 }, args[0], /the arguments of kernel 'copy' go in one array/],
      ];
      for (const [sizes, given, message] of cases)
        assert.throws(() => program.launch('copy', sizes, given), refusal(message));
    },
  );

  test(`on ${driver}, load says what to do with source and with a promise`, needsDriver(driver), async () => {
    const device = await testDevice(driver);
    await assert.rejects(device.load(CUDA), refusal(/looks like kernel source.*'compileSource'/));
    await assert.rejects(device.load(Promise.resolve()), refusal(/await it first/));
  });
}

test('compile points source to compileSource, but not IR that quotes its source', () => {
  assert.throws(() => compile('// Does nothing.\n__kernel void k() {}'), refusal(/'compileSource'/));
  assert.throws(() => compile('; kernel void k() {}\ndefine oops'), refusal(/^(?!.*compileSource)/s));
});

test("an API's name in place of openDevice's options is not ignored", async () => {
  await assert.rejects(openDevice('emulator'), refusal(/as \{ api: 'emulator' \}/));
});

test('reflection has source names for every target', needs('clang-22'), async () => {
  const text = 'namespace a { __device__ int n; __global__ void k() { n++; } }';
  for (const target of ['opencl', 'vulkan1.3', 'webgpu']) {
    const { entryPoints, variables } = (await compileSource(text, { target })).reflection;
    assert.deepEqual([entryPoints[0].sourceName, variables[0].sourceName], ['a::k', 'a::n'], target);
  }
});

test('a function of another file is named as in the source, with the remedy', needs('clang-22'), async () => {
  const source = await compileSource('__device__ int twice(int); __global__ void k(int *p) { *p = twice(*p); }');
  const expected = refusal(/'twice' is declared but not defined; compile the file that defines it/);
  for (const target of ['vulkan1.3', 'webgpu']) await assert.rejects(source.compile({ target }), expected);
  await assert.rejects((await testDevice('emulator')).load(source), expected);
});

test('run says so if a file has no kernel', () => {
  const input = 'define void @f() { ret void }';
  assert.match(volute(['run', '-', '--api', 'emulator', '--global', '1'], { input }).stderr, /module has no kernel/);
});
