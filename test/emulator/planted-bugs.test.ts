import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needs } from '../support/tools.ts';
import { freshArguments, KERNELS, LAUNCH } from './planted-bugs.ts';
import { emulate, findingsOf, irOf } from './support.ts';

test('each planted bug is found as its kind, and a sound kernel has no finding', needs('clang-22'), async () => {
  const program = await emulate(irOf('bugs.cl', KERNELS.map(({ source }) => source).join('')), { stepLimit: 1e5 });
  const misses = [];
  for (const { name, kind } of KERNELS) {
    const findings = await findingsOf(program.launch(name, LAUNCH, freshArguments()));
    const isRight = kind ? findings.some((finding) => finding.kind === kind) : findings.length === 0;
    if (!isRight) misses.push(`${name} (${kind}): ${findings.map(({ message }) => message)}`);
  }
  assert.deepEqual(misses, []);
});
