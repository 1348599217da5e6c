// What users stored with the first release: modules, and descriptions of devices.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { irOf } from '../semantics/support.ts';
import { launch, needsDriver, testDevice } from '../support/launch.ts';

const stored = (name) => readFileSync(new URL(name, import.meta.url));

async function checkKernels(driver, binary) {
  const program = await (await testDevice(driver)).load(binary);
  const out = new Uint32Array(4);
  await program.launch('pick', { global: 4, local: 4, offset: 100 }, [out, 10, { localBytes: 16 }]);
  assert.deepEqual([...out], [170, 150, 130, 120]);
  const terms = Uint32Array.from({ length: 40 }, (_, index) => 100 * index);
  for (const launches of [41, 42]) {
    await program.launch('count', { global: 1 }, [out.fill(39), terms]);
    assert.equal(out[0], 3900 + launches);
  }
  program.dispose();
}

for (const [driver, module, description] of [
  ['vulkan', 'kernels-vulkan.spv', 'lavapipe.json'],
  ['intel', 'kernels-opencl.spv', 'intel.json'],
]) {
  test(`${module} still runs`, needsDriver(driver), () => checkKernels(driver, stored(module)));

  test(`${description} is still a target`, needsDriver(driver, 'clang-22'), () =>
    checkKernels(driver, compile(irOf(stored('kernels.cl')), { target: JSON.parse(stored(description)) }).binary),
  );
}

test('a stored Vulkan module still prints', needsDriver('vulkan'), async () => {
  let printed = '';
  await launch('vulkan', stored('kernels-vulkan.spv'), [7], { kernel: 'greet', print: (text) => (printed += text) });
  assert.equal(printed, 'number 7\n');
});
