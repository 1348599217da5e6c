// Each file in cases/ has a kernel `k(out, in)`, where `in` holds 1 to 16. Its first lines say what `out` must start
// with, and may name the work-items, clang's flags and the lines that it prints.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { compile } from '../../src/index.ts';
import { lazy } from '../runtime/support.ts';
import { launch, needsDriver, testDevice } from '../support/launch.ts';
import { runTool, scratchFolder, volute } from '../support/tools.ts';
import { irOf } from './support.ts';

const folder = fileURLToPath(new URL('cases', import.meta.url));
const INPUT = Uint32Array.from({ length: 16 }, (_, index) => index + 1);

function printedBy(binary, driver) {
  const file = join(scratchFolder(), 'case.spv');
  writeFileSync(file, binary);
  const api = driver === 'vulkan' ? 'vulkan' : 'opencl';
  return volute(['run', file, '--api', api, '--global', '1', '--arg', 'u32[16]', '--arg', `u32[]=${INPUT}`]).stdout;
}

for (const name of readdirSync(folder)) {
  const text = readFileSync(join(folder, name), 'utf8');
  const stated = (key) => [...text.matchAll(new RegExp(`^(?://|;) ${key}: (.*)`, 'gm'))].map(([, value]) => value);
  const ir = lazy(() => irOf(text, name, stated('flags')[0]?.split(' ')));
  for (const driver of ['vulkan', 'intel']) {
    test(`${name} on ${driver}`, needsDriver(driver, 'clang-22', 'spirv-val'), async () => {
      const { binary } = compile(ir(), { target: (await testDevice(driver)).info.description });
      runTool('spirv-val', ['--target-env', driver === 'vulkan' ? 'vulkan1.3' : 'spv1.4', '-'], binary);
      const lines = stated('prints');
      if (lines.length > 0)
        return assert.deepEqual(printedBy(binary, driver).split('\n').slice(0, lines.length), lines);
      const expected = stated('expect')[0].split(' ').map(Number);
      const items = Number(stated('work-items')[0] ?? 1);
      const options = { kernel: 'k', global: items, local: items };
      const [out] = await launch(driver, binary, [new Uint32Array(16), INPUT.slice()], options);
      assert.deepEqual([...out], [...expected, ...new Array(16 - expected.length).fill(0)]);
    });
  }
}
