// Each file in cases/ has a kernel `k(out, in)`, where `in` holds 1 to 16. Its first lines say what `out` must start
// with, and may name the work-items, clang's flags, the lines that it prints, and drivers that it is not for.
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

const VALIDATED_AS = { vulkan: 'vulkan1.3', intel: 'spv1.4' };

async function moduleFor(driver, ir) {
  if (!VALIDATED_AS[driver]) return ir;
  const { binary } = compile(ir, { target: (await testDevice(driver)).info.description });
  runTool('spirv-val', ['--target-env', VALIDATED_AS[driver], '-'], binary);
  return binary;
}

/** An OpenCL driver prints by itself, so that takes a process. */
function runOnOpenCl(binary) {
  const file = join(scratchFolder(), 'case.spv');
  writeFileSync(file, binary);
  const args = ['--global', '1', '--arg', 'u32[16]', '--arg', `u32[]=${INPUT}`, '--json'];
  const lines = volute(['run', file, ...args]).stdout.split(/(?<=\n)/);
  return { out: JSON.parse(lines.pop()).args[0], printed: lines.join('') };
}

async function run(driver, module, items) {
  let printed = '';
  const options = { kernel: 'k', global: items, local: items, print: (text) => (printed += text) };
  const [out] = await launch(driver, module, [new Uint32Array(16), INPUT.slice()], options);
  return { out: [...out], printed };
}

for (const name of readdirSync(folder)) {
  const text = readFileSync(join(folder, name), 'utf8');
  const stated = (key) => [...text.matchAll(new RegExp(`^(?://|;) ${key}: (.*)`, 'gm'))].map(([, value]) => value);
  const ir = lazy(() => irOf(text, name, stated('flags')[0]?.split(' ')));
  const words = stated('expect')[0]?.split(' ') ?? [];
  const expected = {
    out: Array.from(INPUT, (_, index) => Number(words[index] ?? 0)),
    printed: stated('prints')
      .map((line) => `${line}\n`)
      .join(''),
  };
  for (const driver of ['vulkan', 'intel', 'webgpu', 'emulator']) {
    if (stated('not on').some((line) => line.startsWith(driver))) continue;
    test(`${name} on ${driver}`, needsDriver(driver, 'clang-22', 'spirv-val'), async () => {
      const module = await moduleFor(driver, ir());
      const items = Number(stated('work-items')[0] ?? 1);
      assert.deepEqual(
        driver === 'intel' && expected.printed ? runOnOpenCl(module) : await run(driver, module, items),
        expected,
      );
    });
  }
}
