import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compileMlir, disassembleToMlir } from '../../src/mlir/index.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { needs } from '../support/tools.ts';
import { KERNELS, lowerKernels, SIZE } from './programs.ts';
import { print, spirvVal } from './support.ts';

async function assertRuns(driver, binary, name) {
  const { type, expected } = KERNELS[name];
  const Elements = type === 'f32' ? Float32Array : Int32Array;
  const a = Elements.from({ length: SIZE }, (_, i) => 1.5 + i * 1.25);
  const b = Elements.from({ length: SIZE }, (_, i) => 9.25 - (i % 7));
  const wanted = Array.from(a, (x, i) => expected(x, b[i], i));
  const [, , out] = await launch(driver, binary, [a, b, new Elements(SIZE)], { global: SIZE, local: SIZE });
  for (const [i, value] of out.entries())
    assert.ok(Math.abs(value - wanted[i]) < 1e-3, `${name}[${i}]: ${value}, not ${wanted[i]}`);
}

for (const [api, driver, environment] of [
  ['vulkan', 'vulkan', 'vulkan1.1'],
  ['opencl', 'intel', 'spv1.3'],
]) {
  let cached: ReturnType<typeof lowerKernels>;
  const lowered = () => (cached ??= lowerKernels(api));

  test(`both passes agree with MLIR's on kernels lowered for ${api}`, needs('mlir-opt-22'), () => {
    for (const { name, converted, finished } of lowered()) {
      assert.equal(print(converted, { lowerAbiAttrs: true, updateVce: true }), finished, name);
    }
  });

  test(
    `kernels lowered for ${api} are valid and run right`,
    needsDriver(driver, 'mlir-opt-22', 'spirv-val'),
    async () => {
      for (const { name, converted, finished } of lowered()) {
        const binary = compileMlir(converted, { file: name });
        assert.deepEqual(compileMlir(finished, { file: name }), binary);
        spirvVal(binary, environment);
        if (KERNELS[name].expected) await assertRuns(driver, binary, name);
      }
    },
  );

  test(
    `kernels with control flow for ${api} run right after a trip through text`,
    needsDriver(driver, 'mlir-opt-22'),
    async () => {
      for (const { name, converted } of lowered().filter((kernel) => KERNELS[kernel.name].body.includes('scf.'))) {
        const text = disassembleToMlir(compileMlir(converted, { file: name }), name);
        assert.doesNotMatch(text, /Merge"/);
        await assertRuns(driver, compileMlir(text, { file: name }), name);
      }
    },
  );
}
