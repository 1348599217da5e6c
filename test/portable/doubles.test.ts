// Doubles on a device without them, bit for bit against JavaScript's and against exact arithmetic.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random } from '../support/random.ts';
import { bitcodeFrom, loaderOf, ON_BOTH, range } from './support.ts';

const COUNT = 4096;

const bitsOf = (x) => new BigUint64Array(Float64Array.of(x).buffer)[0];
const fromBits = (bits) => new Float64Array(BigUint64Array.of(bits).buffer)[0];

/** In units of 2^-1074. */
function exactly(x) {
  const [field, fraction] = [(bitsOf(x) >> 52n) & 0x7ffn, BigInt.asUintN(52, bitsOf(x))];
  return (x < 0 ? -1n : 1n) * (field ? (fraction | (1n << 52n)) << (field - 1n) : fraction);
}

function fma(a, b, c) {
  if (![a, b].every(Number.isFinite) || a === 0 || b === 0) return a * b + c;
  if (!Number.isFinite(c)) return c;
  const sum = exactly(a) * exactly(b) + (exactly(c) << 1074n);
  const magnitude = sum < 0n ? -sum : sum;
  const dropped = BigInt(Math.max(magnitude.toString(2).length - 53, 1074));
  const rounded = (magnitude + (1n << (dropped - 1n)) - 1n + ((magnitude >> dropped) & 1n)) >> dropped;
  const bits = rounded + ((dropped - 1074n) << 52n);
  return (sum < 0n ? -1 : 1) * (bits < bitsOf(Infinity) ? fromBits(bits) : Infinity);
}

const rint = (x) => (Math.abs(x) < 2 ** 52 && x !== 0 ? Math.sign(x) * (Math.abs(x) + 2 ** 52 - 2 ** 52) : x);
const relations = (a, b) => (a < b) + 2 * (a <= b) + 4 * (a === b) + 8 * (a !== b) + 16 * !(a > b) + 32 * (a >= b);

const OPERATIONS = {
  'a + b': (a, b) => a + b,
  'a - b': (a, b) => a - b,
  'a * b': (a, b) => a * b,
  'a / b': (a, b) => a / b,
  'fma(a, b, c)': fma,
  'sqrt(a)': Math.sqrt,
  'floor(a)': Math.floor,
  'ceil(a)': Math.ceil,
  'trunc(a)': Math.trunc,
  'rint(a)': rint,
  '(float)a': Math.fround,
  'as_float((uint)as_ulong(a))': (a) => new Float32Array(Float64Array.of(a).buffer)[0],
  'as_long(a)': (a) => Number(BigInt.asIntN(64, bitsOf(a))),
  'as_ulong(a)': (a) => Number(bitsOf(a)),
  'fabs(a) < 0x1p63 ? (long)a % 1000003 : 0': (a) =>
    Math.abs(a) < 2 ** 63 ? Number(BigInt(Math.trunc(a)) % 1000003n) : 0,
  'fabs(a) < 0x1p31 ? (int)a : 0': (a) => (Math.abs(a) < 2 ** 31 ? a | 0 : 0),
  '(a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a != b) + 16 * !(a > b) + 32 * (a >= b)': relations,
  'fmin(a, b) + 0.0': (a, b) => (Number.isNaN(b) || a < b ? a : b) + 0,
};

const SPECIAL = [0, 1, 0.5, 1.5, 2.5, Infinity, Number.NaN, Number.MAX_VALUE, Number.MIN_VALUE, 2 ** -1022, 2 ** -150];
const FIELDS = [0, 512, 873, 897, 1023, 1023, 1023, 1075, 1150, 1535, 2046];

/** Runs of equal bits, and exponents near one another and near the limits, make ties, carries and cancellations. */
function sample(random) {
  const sign = random.pick([1, -1]);
  if (random.chance(0.1)) return sign * random.pick(SPECIAL);
  const noise = (BigInt(random.word()) << 32n) | BigInt(random.word());
  const run = () => (1n << BigInt(random.below(53))) - 1n;
  const fraction = BigInt.asUintN(52, random.pick([noise, noise & ~run(), run() ^ run(), noise | run()]));
  const field = random.pick(FIELDS) + random.pick([0, 1, -1]) * random.below(random.pick([3, 60]));
  return sign * fromBits((BigInt(Math.min(Math.max(field, 0), 2046)) << 52n) | fraction);
}

const expressions = Object.keys(OPERATIONS);
const load = loaderOf('swiftshader', () =>
  bitcodeFrom(`kernel void k(global double *out, global const double *in) {
    size_t i = get_global_id(0);
    double a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];
    ${expressions.map((text, index) => `out[${expressions.length} * i + ${index}] = ${text};`).join('\n')}
  }`),
);

test('arithmetic, rounding, comparisons and conversions are exact', ON_BOTH, async () => {
  const random = new Random(1);
  const inputs = range(COUNT, () => {
    const [a, b] = [sample(random), sample(random)];
    return [a, b, random.chance(0.3) ? -a * b : sample(random)].map((x) => (Number.isNaN(x) ? Number.NaN : x));
  });
  const { program, reflection } = await load();
  assert.ok(!reflection.capabilities.includes('Float64'));
  const out = new Float64Array(COUNT * expressions.length);
  await program.launch('k', { global: COUNT }, [out, Float64Array.from(inputs.flat())]);
  for (const [item, operands] of inputs.entries()) {
    for (const [index, text] of expressions.entries()) {
      const [got, wanted] = [out[item * expressions.length + index], OPERATIONS[text](...operands)];
      if (!Object.is(got, wanted)) assert.fail(`${text} of ${operands} is ${got}, not ${wanted}`);
    }
  }
});

test('the math library works on them', ON_BOTH, async () => {
  const { program } = await loaderOf('swiftshader', () =>
    bitcodeFrom('kernel void k(global double *x) { x[0] = exp(x[0]); x[1] = log(x[1]); x[2] = sin(x[2]); }'),
  )();
  const values = Float64Array.of(-3.7, 1e-310, 1e22);
  const wanted = [Math.exp(-3.7), Math.log(1e-310), -0.8522008497671888];
  await program.launch('k', { global: 1 }, [values]);
  for (const [index, value] of values.entries()) assert.ok(Math.abs(value / wanted[index] - 1) < 2 ** -51, `${value}`);
});
