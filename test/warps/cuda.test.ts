import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { needsDriver, testDevice } from '../support/launch.ts';
import { runTool } from '../support/tools.ts';
import { CASES, countOf, expectedOf } from './cuda-cases.ts';
import { cudaKernels } from './support.ts';

const bitcode = new Map();

function bitcodeAt(level) {
  if (!bitcode.has(level))
    bitcode.set(
      level,
      cudaKernels(
        CASES.map(({ body }) => body),
        level,
      ),
    );
  return bitcode.get(level);
}

/** Without a target, the kernels are compiled for the device. */
const ROUTES = [
  { driver: 'vulkan', level: 2 },
  { driver: 'webgpu', level: 2, target: 'webgpu' },
  { driver: 'intel', level: 0 },
  { driver: 'intel', level: 2, target: 'opencl' },
];

for (const { driver, level, target } of ROUTES) {
  test(
    `CUDA at -O${level} for ${target ?? 'the device'} on ${driver}`,
    needsDriver(driver, 'clang-22', 'spirv-val'),
    async (t) => {
      const device = await testDevice(driver);
      const module = compile(bitcodeAt(level), { target: target ?? device.info.description });
      if (driver !== 'webgpu')
        runTool('spirv-val', ['--target-env', driver === 'vulkan' ? 'vulkan1.3' : 'spv1.4', '-'], module.binary);
      const program = await device.load(module);
      for (const [index, each] of CASES.entries()) {
        await t.test(each.name, async () => {
          const out = new Uint32Array(countOf(each));
          await program.launch(`k${index}`, { global: each.local, local: each.local }, [out]);
          assert.deepEqual([...out], expectedOf(each));
        });
      }
    },
  );
}
