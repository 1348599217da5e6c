// Builtins with exact results give the same bits on Vulkan as on an OpenCL driver, which implements them itself.
// What that driver gets wrong (mad_sat, and NaN in step and in conversions) is in values.test.ts.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { needsDriver, testDevice } from '../support/launch.ts';
import { Random } from '../support/random.ts';
import { runTool } from '../support/tools.ts';

const ITEMS = 256;
const BYTES = { char: 1, short: 2, int: 4, long: 8, half: 2, float: 4, double: 8 };
const INTEGERS = ['char', 'uchar', 'short', 'ushort', 'int', 'uint', 'long', 'ulong'];
const MODES = ['rte', 'rtz', 'rtp', 'rtn'];
const bytesOf = (type) => BYTES[type.replace(/^u/, '')];

/** Four lanes for each of three operands of each work-item, with many values at the edges of some range. */
function inputsOf(type) {
  const random = new Random(bytesOf(type));
  const length = 12 * ITEMS;
  const nearPower = () => (1n << BigInt(random.below(65))) + BigInt(random.below(5) - 2);
  const anyBits = () => ((BigInt(random.word()) << 32n) | BigInt(random.word())) >> BigInt(random.pick([0, 0, 9, 35]));
  if (INTEGERS.includes(type)) {
    const bits = 8 * bytesOf(type);
    const next = () => BigInt.asUintN(bits, random.pick([nearPower, anyBits])() * random.pick([1n, -1n]));
    const array = { 8: Uint8Array, 16: Uint16Array, 32: Uint32Array }[bits];
    return array ? array.from({ length }, () => Number(next())) : BigUint64Array.from({ length }, next);
  }
  const magnitudes = [
    () => random.pick([0, 0.5, 1, 65504, 65520, 1e30, Infinity, Number.NaN]),
    () => Number(nearPower()) / random.pick([1, 2, 2 ** 25]),
    () => Number(anyBits()) * 2 ** -random.below(90),
  ];
  const array = type === 'double' ? Float64Array : Float32Array;
  return array.from({ length }, () => random.pick(magnitudes)() * random.pick([1, -1]));
}

/** Each expression is of the vectors a, b and c, and gives four lanes that `store` turns into ulongs. */
function kernelSource(type, expressions) {
  return `
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    #define STORE(T, I) ulong4 __attribute__((overloadable)) bits(T x) { return convert_ulong4(as_##I(x != x ? (T)0.125f : x)); }
    STORE(half4, ushort4) STORE(float4, uint4) STORE(double4, ulong4)
    ${INTEGERS.map((name) => `ulong4 __attribute__((overloadable)) bits(${name}4 x) { return convert_ulong4(x); }`).join('\n')}
    kernel void run(global ulong4 *out, global ${type}4 *in) {
      size_t id = get_global_id(0);
      ${type}4 a = in[3 * id], b = in[3 * id + 1], c = in[3 * id + 2];
      half room[4];
      ${expressions.map((text, index) => `out[${index * ITEMS} + id] = bits(${text});`).join('\n')}
    }`;
}

describe('builtins on Vulkan', needsDriver('vulkan', 'intel-opencl', 'clang-22'), () => {
  async function compare(type, expressions) {
    const devices = [await testDevice('vulkan'), await testDevice('intel')];
    const flags = ['-x', 'cl', '-target', 'spir64', '-cl-std=CL2.0', '-O1', '-c', '-emit-llvm', '-o', '-', '-'];
    const bitcode = runTool('clang-22', flags, kernelSource(type, expressions));
    const inputs = inputsOf(type);
    const [actual, expected] = devices.map(() => new BigUint64Array(4 * ITEMS * expressions.length));
    for (const [index, device] of devices.entries()) {
      using program = await device.load(bitcode);
      await program.launch('run', { global: ITEMS }, [[actual, expected][index], inputs]);
    }
    const differences = expressions.flatMap((text, index) => {
      const start = 4 * ITEMS * index;
      const lane = actual.subarray(start, start + 4 * ITEMS).findIndex((bits, at) => bits !== expected[start + at]);
      const operands = [0, 4, 8].map((offset) => inputs[12 * (lane >> 2) + offset + (lane & 3)]);
      const [found, wanted] = [actual, expected].map((results) => results[start + lane]?.toString(16));
      return lane < 0 ? [] : [`${text} of ${operands.join(', ')} is 0x${found}, not 0x${wanted}`];
    });
    assert.deepEqual(differences, []);
  }

  for (const type of INTEGERS) {
    test(`${type} functions and conversions`, () =>
      compare(type, [
        ...['abs', 'clz', 'ctz', 'popcount'].map((name) => `${name}(a)`),
        ...['abs_diff', 'add_sat', 'sub_sat', 'hadd', 'rhadd', 'mul_hi', 'rotate', 'max'].map(
          (name) => `${name}(a, b)`,
        ),
        ...['mad_hi', 'bitselect', 'select'].map((name) => `${name}(a, b, c)`),
        `shuffle2(a, b, as_u${type.replace(/^u/, '')}4(c))`,
        ...INTEGERS.map((to) => `convert_${to}4_sat(a)`),
        ...MODES.flatMap((mode) => [`convert_float4_${mode}(a)`, `convert_double4_${mode}(a)`]),
      ]));
  }

  for (const type of ['float', 'double']) {
    test(`${type} functions and conversions`, () =>
      compare(type, [
        ...['sign', 'isnormal', 'isfinite', 'signbit'].map((name) => `${name}(a)`),
        ...['copysign', 'nextafter', 'isordered', 'islessgreater'].map((name) => `${name}(a, b)`),
        ...['fmax', 'fmin', 'maxmag', 'minmag'].map((name) => `${name}(a, b == 0 ? 1 : b)`),
        ...MODES.flatMap((mode, index) => [
          ...INTEGERS.filter((_, at) => at % 2 === index % 2).map((to) => `convert_${to}4_sat_${mode}(a == a ? a : 0)`),
          `convert_float4_${mode}(a)`,
          `(vstore_half4_${mode}(a, 0, room), vload_half4(0, room))`,
        ]),
      ]));
  }

  test('half functions', () => {
    const [a, b, c] = [...'abc'].map((name) => `convert_half4_rtz(${name})`);
    return compare('float', [
      ...MODES.map((mode) => `convert_half4_${mode}(a)`),
      ...['round', 'ilogb', 'isnormal', 'ceil'].map((name) => `${name}(${a})`),
      ...['fmod', 'nextafter', 'copysign'].map((name) => `${name}(${a}, ${b})`),
      `fma(${a}, ${b}, ${c})`,
    ]);
  });
});
