// Builtins on Vulkan against values worked out from their definitions.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { compile } from '../../src/index.ts';
import { disassemble } from '../../src/spirv/text/disassemble.ts';
import { launch, needsDriver, testDevice } from '../support/launch.ts';
import { runTool } from '../support/tools.ts';

/** In the expressions `one` and `n` are 1, as a float and as an int, and unknown to the compilers. */
function bitcodeOf(expressions, flags = []) {
  const source = `
    #pragma OPENCL EXTENSION cl_khr_fp16 : enable
    kernel void run(global double *out, float one, int n) {
      half whole;
      ${expressions.map((text, index) => `out[${index}] = ${text};`).join('\n')}
    }`;
  return runTool(
    'clang-22',
    ['-x', 'cl', '-target', 'spir64', '-O1', ...flags, '-c', '-emit-llvm', '-o', '-', '-'],
    source,
  );
}

async function check(cases, tolerance = 0, flags = []) {
  const expressions = Object.keys(cases);
  const [results] = await launch('vulkan', bitcodeOf(expressions, flags), [new Float64Array(expressions.length), 1, 1]);
  const isClose = (found, wanted) => Object.is(found, wanted) || Math.abs(found / wanted - 1) <= tolerance;
  const wrong = expressions.flatMap((text, index) =>
    isClose(results[index], cases[text]) ? [] : `${text} = ${results[index]}`,
  );
  assert.deepEqual(wrong, []);
}

describe('values of builtins on Vulkan', needsDriver('vulkan', 'clang-22'), () => {
  test('mad_sat saturates the whole sum, not the product', () =>
    check({
      'mad_sat(2 * n, -1024, 1929305622)': 1929303574,
      'mad_sat(INT_MAX * n, 2, INT_MIN)': 2 ** 31 - 2,
      'mad_sat(INT_MIN * n, 2, INT_MAX)': -(2 ** 31),
      'mad_sat(UINT_MAX * n, UINT_MAX - 1, 5u)': 2 ** 32 - 1,
      'mad_sat(-1L * n, LONG_MAX, -2L) == LONG_MIN': 1,
      'mad_sat(LONG_MAX * n, 2L, LONG_MIN) == LONG_MAX - 1': 1,
      'mad_sat(ULONG_MAX * n, 1UL, 1UL) == ULONG_MAX': 1,
      'mad_sat((char)(16 * n), (char)8, (char)-2)': 126,
    }));

  test('NaN in conversions, common functions and nan()', () =>
    check({
      'convert_uint_sat(NAN * one)': 0,
      'convert_long_sat_rtp(NAN * one)': 0,
      'step(one, NAN * one)': 1,
      'fmax(NAN * one, one)': 1,
      'isnan(nan((uint)n))': 1,
    }));

  test('common functions, and multiples of a quarter turn', () =>
    check({
      'mix(2 * one, 6 * one, 0.25f)': 3,
      'smoothstep(one, 5 * one, 2.0f)': 0.15625,
      'clamp(7 * one, -one, 2.0f)': 2,
      'pown(-2 * one, 7)': -128,
      'pow(-one * 0, 3.0f)': -0,
      'atan2pi(INFINITY * one, -INFINITY)': 0.75,
      'atan2pi(INFINITY * (double)one, -(double)INFINITY)': 0.75,
      'acospi(-one)': 1,
      'fract((half)(-1e-4f * one), &whole)': 1 - 2 ** -11,
    }));

  test('geometric functions neither overflow nor underflow', () =>
    check(
      {
        'length((float2)(3e30f, 4e30f) * one)': 5e30,
        'length((float3)(2e-30f, 3e-30f, 6e-30f) * one)': 7e-30,
        'length((double4)(1e300) * (double)one)': 2e300,
        'distance((float2)(4, 6) * one, (float2)(1, 2))': 5,
        'normalize((float2)(3e30f, 4e30f) * one).y': 0.8,
        'normalize((double3)(3e-300, 0, 4e-300) * (double)one).z': 0.8,
        'normalize((float2)(-INFINITY, 4) * one).x': -1,
        'normalize((float4)(0) * one).x': 0,
        'normalize(-3 * one)': -1,
        'fast_normalize((float2)(0) * one).x': 0,
        'fast_distance((float2)(4, 6) * one, (float2)(1, 2))': 5,
        'dot((float3)(1, 2, 3) * one, (float3)(4, 5, 6))': 32,
        'cross((float4)(1, 2, 3, 9) * one, (float4)(4, 5, 6, 9)).y': 6,
        'cross((float4)(1, 2, 3, 9) * one, (float4)(4, 5, 6, 9)).w': 0,
      },
      1e-6,
    ));

  const relaxed = (prefix) => ({
    ...Object.fromEntries(
      ['sin', 'cos', 'tan', 'exp', 'log', 'log2', 'log10', 'sqrt'].map((name) => [
        `${prefix}${name}(0.7f * one)`,
        Math[name](0.7),
      ]),
    ),
    [`${prefix}exp10(1.5f * one)`]: 10 ** 1.5,
    [`${prefix}powr(3 * one, 2.5f)`]: 3 ** 2.5,
    [`${prefix}rsqrt(4 * one)`]: 0.5,
  });

  test('native and half-precision functions', () =>
    check(
      { ...relaxed('native_'), ...relaxed('half_'), 'half_log(1.00001f * one)': Math.log(Math.fround(1.00001)) },
      1e-3,
    ));

  test('fast math keeps the sign of a power', () => {
    const powers = { 'pow(-2 * one, 3 * one)': -8, 'pow(-2 * one, -2 * one)': 0.25, 'pown(-2 * one, -n)': -0.5 };
    return check({ ...relaxed(''), ...powers }, 1e-3, ['-cl-fast-relaxed-math']);
  });

  test('only what is called is linked, and a GPU gets its own instructions', async () => {
    const { description } = (await testDevice('vulkan')).info;
    const linked = (expressions, vendor, flags = []) => {
      const { binary } = compile(bitcodeOf(expressions, flags), { target: { ...description, vendor } });
      return [...disassemble(binary).matchAll(/OpName \S+ "volute\.(\w+)\.f32"/g)].map(([, name]) => name).sort();
    };
    const expressions = ['exp(one)', 'fma(one, one, one)', 'native_sin(one)', 'pow(one, 2.0f)'];
    assert.deepEqual(linked(expressions, 'unknown'), ['exp', 'fma', 'ldexp']);
    assert.deepEqual(linked(expressions, 'NVIDIA'), ['exp']);
    assert.deepEqual(linked(expressions, 'unknown', ['-cl-fast-relaxed-math']), []);
  });
});
