import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compileSource } from '../../src/source/node/index.ts';
import { needsDriver, testDevice } from '../support/launch.ts';
import { needs } from '../support/tools.ts';

const OPTIONS = {
  defines: { FACTOR: 3, UNUSED: false },
  headers: { 'lib/scale.h': '#define SCALE(x) ((x) * FACTOR)' },
};
const BODY = '#include "lib/scale.h"\n#ifdef UNUSED\n#error\n#endif\n';
const SOURCES = {
  opencl: `${BODY}kernel void k(global int *v) { v[get_global_id(0)] = SCALE(v[get_global_id(0)]); }`,
  cuda: `${BODY}__global__ void k(int *v) { v[threadIdx.x] = SCALE(v[threadIdx.x]); }`,
  hip: `#include <hip/hip_runtime.h>\n${BODY}__global__ void k(int *v) { v[threadIdx.x] = SCALE(v[threadIdx.x]); }`,
};

async function tripled(driver, module) {
  using program = await (await testDevice(driver)).load(module);
  const values = Int32Array.of(1, 2, 3);
  await program.launch('k', { global: 3, local: 3 }, [values]);
  return [...values];
}

for (const driver of ['vulkan', 'intel', 'webgpu', 'emulator']) {
  for (const [language, text] of Object.entries(SOURCES)) {
    test(`${language} text with defines and headers loads on ${driver}`, needsDriver(driver, 'clang-22'), async () => {
      assert.deepEqual(await tripled(driver, await compileSource(text, { ...OPTIONS, language })), [3, 6, 9]);
    });
  }
}

for (const language of ['opencl', 'cuda']) {
  test(`the WebAssembly clang compiles ${language}`, needsDriver('vulkan'), async () => {
    const source = await compileSource(SOURCES[language], { ...OPTIONS, clang: '@yowasp/clang' });
    assert.deepEqual(await tripled('vulkan', source), [3, 6, 9]);
  });
}

for (const clang of ['clang-22', '@yowasp/clang']) {
  test(`${clang} takes a launch as Visual Studio formats it`, needsDriver('vulkan', 'clang-22'), async () => {
    const headers = { ...OPTIONS.headers, 'go.cuh': 'void go(int *v) { k << < dim3(1), 8 >> 1 >> > (v); }' };
    const stream = 'template <class T> int operator<< (dim3, T); auto shift = &operator<< <int>;';
    const text = `${SOURCES.cuda}\n#include "go.cuh"\n${stream}\nint main() { k << <1,\n3 >> >(0); }`;
    assert.deepEqual(await tripled('vulkan', await compileSource(text, { ...OPTIONS, headers, clang })), [3, 6, 9]);
  });
}

test('with a target, the result is a module with its reflection and warnings', needs('clang-22'), async () => {
  const text = '\uFEFFkernel void k(global int *v) {\r\n\tv[0] == 1;\r\n}';
  const { reflection, warnings } = await compileSource(text, { target: 'vulkan1.3', file: '/some/where/größe.cl' });
  assert.equal(reflection.entryPoints[0].arguments[0].name, 'v');
  assert.deepEqual([warnings[0].file, warnings[0].line], ['größe.cl', 2]);
});

test('errors name their place in the text or in a header', needs('clang-22'), async () => {
  const headers = { 'a.h': '\nint broken(' };
  await assert.rejects(compileSource('#include "a.h"\n}', { headers }), /a\.h:2:/);
  const undefinedCall = 'int missing(void);\nkernel void k(global int *v) { *v = missing(); }';
  await assert.rejects(
    compileSource(undefinedCall, { target: 'vulkan1.3' }),
    /kernel\.cl:2:\d+: error: 'missing'.*\n.*\*v = missing/,
  );
  await assert.rejects(compileSource('', { headers: { '../a.h': '' } }), /relative path without/);
  await assert.rejects(compileSource('', { defines: { '-x': 1 } }), /cannot be the name of a macro/);
  await assert.rejects(compileSource('', { language: 'c' }), /no language 'c'/);
  await assert.rejects(compileSource('', { clang: 'no-such-clang' }), /npm install @yowasp\/clang/);
});

test("the emulator's findings quote text that is only in memory", needs('clang-22'), async () => {
  const source = await compileSource('kernel void k(global int *v) {\n  v[3] = 1;\n}');
  await assert.rejects(tripled('emulator', source), /kernel\.cl:2:\d+.*\n {2}v\[3\] = 1;/);
});

for (const driver of ['vulkan', 'intel']) {
  test(
    `a plain inline function that is not inlined has a body on ${driver}`,
    needsDriver(driver, 'clang-22'),
    async () => {
      const text = `__attribute__((noinline)) inline int triple(int x) { return 3 * x; }
      kernel void k(global int *v) { v[get_global_id(0)] = triple(v[get_global_id(0)]); }`;
      assert.deepEqual(await tripled(driver, await compileSource(text)), [3, 6, 9]);
    },
  );
}
