// The device's own samplers, which a kernel uses only where its host binds them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { testDevice } from '../support/launch.ts';
import { runTool } from '../support/tools.ts';
import { samplerDifferences, withHostSamplers } from './sampler-cases.ts';
import { bitcodeFrom, ON_VULKAN } from './support.ts';

const source = readFileSync(new URL('samplers.cl', import.meta.url));

test("the device's samplers give what OpenCL's rules do, in every mode", ON_VULKAN, async () => {
  assert.deepEqual(await samplerDifferences(await testDevice('vulkan'), bitcodeFrom(source)), []);
});

test('reflection lists the samplers, and only a target that asks has any', ON_VULKAN, async () => {
  const { description } = (await testDevice('vulkan')).info;
  const samplersFor = (target) => {
    const { binary, reflection } = compile(bitcodeFrom(source, 0), { target });
    runTool('spirv-val', ['--target-env', 'vulkan1.3', '-'], binary);
    return reflection.entryPoints.map(({ abi }) => abi.samplers);
  };
  assert.deepEqual(samplersFor(withHostSamplers(description)), [
    [{ binding: 1, image: 0, argument: 1 }],
    [
      { binding: 2, image: 0, flags: 0x14 },
      { binding: 3, image: 0, flags: 0x12 },
      { binding: 4, image: 0, flags: 0x24 },
      { binding: 5, image: 1, flags: 0x24 },
    ],
  ]);
  for (const target of [description, 'vulkan1.3']) assert.deepEqual(samplersFor(target), [undefined, undefined]);
});
