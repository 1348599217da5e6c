// The accuracy sweep on special values and a few random ones. test/long/accuracy.ts is the whole of it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { big } from '../../scripts/library/big-float.ts';
import { MATH_FUNCTIONS } from '../long/accuracy/functions.ts';
import { evaluatorOn } from '../long/accuracy/kernels.ts';
import { measure, ulpError } from '../long/accuracy/measure.ts';
import { FORMATS } from '../long/accuracy/samples.ts';
import { needsDriver, testDevice } from '../support/launch.ts';

const [FLOAT, DOUBLE] = FORMATS;

test('errors are counted in units of the true value, and special values must match', () => {
  assert.equal(ulpError(1 + 2 ** -22, 1, FLOAT), 2);
  assert.equal(ulpError(1, big(1).sub(2 ** -55), DOUBLE), 0.25);
  assert.equal(ulpError(2 ** -148, 2 ** -149, FLOAT), 1);
  assert.equal(ulpError(Infinity, 1e39, FLOAT), 0);
  assert.equal(ulpError(0, -0, FLOAT), Infinity);
  assert.equal(ulpError(Number.NaN, 1, DOUBLE), Infinity);
});

test("the reference agrees with JavaScript's own functions", async () => {
  for (const fn of MATH_FUNCTIONS.filter(({ inDoubles }) => inDoubles)) {
    const inDoubles = async (_fn, _format, samples) => samples.map((operands) => fn.inDoubles(...operands));
    const { error, worst } = await measure(fn, DOUBLE, 30, inDoubles);
    assert.ok(error < 4, worst);
  }
});

test("each function is within OpenCL's bound on lavapipe", needsDriver('vulkan'), async (t) => {
  const device = await testDevice('vulkan');
  for (const fn of MATH_FUNCTIONS) {
    await t.test(fn.name, async () => {
      for (const format of FORMATS) {
        const { withinBound, worst } = await measure(fn, format, 100, evaluatorOn(device));
        assert.ok(withinBound, `${format.name} ${worst}`);
      }
    });
  }
});
