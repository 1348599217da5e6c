// examples/transformer, against the same block in plain JavaScript.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fromHalf, openDevice, toHalf } from '../../dist/runtime.js';
import { loadBlock } from '../../examples/transformer/block.ts';
import { needsDriver } from '../support/launch.ts';
import { example } from '../support/project.ts';
import { Random } from '../support/random.ts';
import { needs, volute } from '../support/tools.ts';
import { DRIVERS } from './support.ts';

// Odd sizes, so that no view of the weights starts where a device would like it to.
const MODEL = { width: 15, heads: 3, epsilon: 1e-5 };
const [HIDDEN, TOKENS] = [37, 7];

const random = new Random(19);
const numbers = (length) => fromHalf(toHalf(Array.from({ length }, () => random.fraction() - 0.5)));
const sizes = {
  attentionGain: 1,
  qkv: 3 * MODEL.width,
  projection: MODEL.width,
  feedGain: 1,
  up: HIDDEN,
  down: HIDDEN,
};
const weights = Object.fromEntries(Object.entries(sizes).map(([name, rows]) => [name, numbers(rows * MODEL.width)]));
const input = numbers(TOKENS * MODEL.width);

const rowsOf = (flat, width) =>
  Array.from({ length: flat.length / width }, (_, row) => [...flat.slice(row * width, (row + 1) * width)]);
const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
const times = (matrix, row) => rowsOf(matrix, row.length).map((weightRow) => dot(weightRow, row));
const plus = (a, b) => a.map((value, index) => value + b[index]);
const normed = (row, gain) =>
  row.map((value, index) => (value * gain[index]) / Math.sqrt(dot(row, row) / row.length + MODEL.epsilon));
const gelu = (x) => 0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));

function reference() {
  const { width, heads } = MODEL;
  const rows = rowsOf(input, width);
  const parts = rows.map((row) => rowsOf(times(weights.qkv, normed(row, weights.attentionGain)), width / heads));
  return rows.flatMap((row, token) => {
    const seen = parts.slice(0, token + 1);
    const attended = parts[token].slice(0, heads).flatMap((query, head) => {
      const scores = seen.map((other) => Math.exp(dot(query, other[heads + head]) / Math.sqrt(query.length)));
      const total = scores.reduce((sum, score) => sum + score);
      return query.map(
        (_, column) =>
          dot(
            scores,
            seen.map((other) => other[2 * heads + head][column]),
          ) / total,
      );
    });
    const middle = plus(row, times(weights.projection, attended));
    return plus(middle, times(weights.down, times(weights.up, normed(middle, weights.feedGain)).map(gelu)));
  });
}

for (const driver of DRIVERS) {
  test(`the block is right on ${driver}`, needsDriver(driver, 'clang-22'), async () => {
    await using device = await openDevice({ api: driver === 'intel' ? 'opencl' : driver });
    const output = await (await loadBlock(device, MODEL, weights))(input);
    const errors = reference().map((expected, index) => Math.abs(output[index] - expected));
    assert.ok(Math.max(...errors) < 1e-5, `${Math.max(...errors)}`);
  });
}

test("the example's types are those that reflect writes", needs('clang-22'), () => {
  const { stdout } = volute(['reflect', example('transformer/block.cl'), '--typescript']);
  const tokens = (text) => text.match(/\w+/g);
  assert.deepEqual(tokens(readFileSync(example('transformer/kernels.ts'), 'utf8')), tokens(String(stdout)));
});
