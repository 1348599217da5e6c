import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { needsDriver, testDevice } from '../support/launch.ts';
import { DRIVERS, intercept, refusal } from './support.ts';

function moduleOf(rest = '', body = (index) => `store i32 ${index}, ptr addrspace(1) %out`) {
  const kernels = Array.from(
    { length: 400 },
    (_, index) => `define spir_kernel void @k${index}(ptr addrspace(1) %out) {\n${body(index)}\nret void }`,
  );
  return ['target triple = "spir64"', ...kernels, rest].join('\n');
}

async function resultOf(program, name) {
  const out = new Int32Array(1);
  await program.launch(name, { global: 1 }, [out]);
  return out[0];
}

for (const driver of DRIVERS) {
  test(`any kernel of a large module runs on ${driver}`, needsDriver(driver), async () => {
    const bytes = Buffer.from(moduleOf());
    using program = await (await testDevice(driver)).load(bytes);
    if (driver !== 'emulator') bytes.fill(0);
    assert.deepEqual([await resultOf(program, 'k7'), await resultOf(program, 'k399')], [7, 399]);
    assert.throws(() => program.launch('k400', { global: 1 }, []), refusal(/no kernel 'k400'/));
  });
}

describe('a large module', needsDriver('vulkan'), () => {
  const load = async (text) => (await testDevice('vulkan')).load(text, { file: 'many.ll' });

  test('is compiled kernel by kernel, until many are used', async (context) => {
    const { vkTry } = await import('../../src/runtime/vulkan/api.ts');
    const modules = intercept(context, vkTry, 'vkCreateShaderModule');
    using program = await load(moduleOf());
    assert.equal(modules.length, 0);
    await program.prepare('k3', { global: 1 }, [null]);
    assert.deepEqual([await resultOf(program, 'k3'), modules.length], [3, 1]);
    for (let index = 0; index < 16; index++) assert.equal(await resultOf(program, `k${index}`), index);
    assert.deepEqual([program.entryPoints.length, modules.length], [400, 13]);
  });

  test('has its errors reported when it is loaded', async () => {
    const withKernel = (body, rest = '') =>
      load(moduleOf(`define spir_kernel void @bad() {\n${body}\nret void }\n${rest}`));
    await assert.rejects(withKernel('%x = add i32 %missing, 1'), refusal(/^many.ll:\d+:\d+: error: .*missing/));
    await assert.rejects(withKernel('call void @absent()', 'declare void @absent()'), refusal(/absent/));
    await assert.rejects(withKernel('call void asm "nop", ""()'), refusal(/assembly/));
  });

  test('keeps one copy of a variable that its kernels share', async () => {
    const body = () =>
      '%n = atomicrmw add ptr addrspace(1) @count, i32 1 monotonic\nstore i32 %n, ptr addrspace(1) %out';
    using program = await load(moduleOf('@count = internal addrspace(1) global i32 5', body));
    assert.deepEqual([await resultOf(program, 'k0'), await resultOf(program, 'k1')], [5, 6]);
  });
});
