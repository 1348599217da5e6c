// What CUDA lets a compiler do for speed, and what it does not.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { cudaArguments } from '../../src/front/cuda/clang-arguments.ts';
import { compile, disassemble } from '../../src/index.ts';
import { MemorySemantics } from '../../src/spirv/enums.generated.ts';
import { launch, needsDriver, testDevice } from '../support/launch.ts';
import { root, runTool, volute } from '../support/tools.ts';

const ON_VULKAN = needsDriver('vulkan', 'clang-22', 'spirv-val');
const path = fileURLToPath(new URL('speed.cu', import.meta.url));
const flags = [...cudaArguments({ headers: `${root}include` }), '-O2', '-c', '-emit-llvm', path, '-o', '-'];
const bitcode = ON_VULKAN.skip ? undefined : runTool('clang-22', flags);

async function moduleOf(kernel, vendor = 'NVIDIA') {
  const { description } = (await testDevice('vulkan')).info;
  return compile(bitcode, { target: { ...description, vendor }, kernels: [kernel] }).binary;
}

test('a product is fused with a sum in a later statement, unless it is rounded explicitly', ON_VULKAN, async () => {
  const fused = await moduleOf('contracted', 'Intel');
  assert.match(disassemble(fused), / Fma /);
  assert.equal((await launch('vulkan', fused, [Float32Array.of(0, 3, 5, 4)]))[0][0], -11);
  assert.doesNotMatch(disassemble(await moduleOf('uncontracted')), / Fma /);
});

test('a mended quotient is exact where it can be, and keeps zeros and infinities', ON_VULKAN, async () => {
  const dividends = [21, 41, 3e38, -0, 0, 5, -Infinity, Infinity, 1e30, 7];
  const divisors = [7, 41, 1.5e38, 3, -3, 0, 2, Infinity, 1e-30, Infinity];
  const size = dividends.length;
  const operands = Float32Array.of(...dividends, ...divisors);
  await launch('vulkan', await moduleOf('quotients'), [operands], { global: size, local: size });
  assert.deepEqual([...operands.slice(0, size)], [3, 1, 2, -0, -0, Infinity, -Infinity, NaN, Infinity, 0]);
});

test("--use_fast_math takes the hardware's sine", ON_VULKAN, () => {
  const textWith = (...more) => volute(['compile', path, '-k', 'wave', '--target', 'vulkan1.3', '-S', ...more]).stdout;
  assert.doesNotMatch(textWith(), / Sin /);
  const quick = textWith('--use_fast_math');
  assert.match(quick, / Sin /);
  assert.doesNotMatch(quick, /OpFunctionCall|OpSelect /);
});

test('pairs of halves are computed as halves, and fused', ON_VULKAN, async () => {
  const binary = await moduleOf('pairs');
  assert.match(disassemble(binary), /OpExtInst %(v2)?half \S+ Fma /);
  const [one, two, three, seven] = [0x3c00, 0x4000, 0x4200, 0x4700];
  const [result] = await launch('vulkan', binary, [Uint16Array.of(0, 0, one, two, two, three, one, one)]);
  assert.deepEqual([...result.slice(0, 2)], [three, seven]);
});

test('on NVIDIA only the barriers that can follow a write to a buffer order buffers', ON_VULKAN, async () => {
  const ordersBuffers = async (vendor) =>
    [...disassemble(await moduleOf('barriers', vendor)).matchAll(/OpControlBarrier \S+ \S+ %uint_(\d+)/g)].map(
      ([, semantics]) => (semantics & MemorySemantics.UniformMemory) !== 0,
    );
  const [first, ...inLoop] = await ordersBuffers('NVIDIA');
  assert.equal(first, false);
  assert.deepEqual(new Set(inLoop), new Set([true]));
  assert.deepEqual(new Set(await ordersBuffers('AMD')), new Set([true]));
});

test('NVIDIA is asked for a rounding mode only in a module with halves', ON_VULKAN, async () => {
  assert.doesNotMatch(disassemble(await moduleOf('contracted')), /RoundingModeRTE 32/);
  assert.match(disassemble(await moduleOf('contracted', 'AMD')), /RoundingModeRTE 32/);
  assert.match(disassemble(await moduleOf('pairs')), /RoundingModeRTE 16/);
});

/** No test driver has matrices of CUDA's shape, so these are only validated. `npm run test:nvcc` runs such code. */
async function withMatrices(kernel, vendor) {
  const { description } = (await testDevice('vulkan')).info;
  const operands = { mSize: 16, nSize: 16, kSize: 16, aType: 'f16', bType: 'f16', accSat: false, scope: 'Subgroup' };
  const cooperativeMatrixPropertiesKHR = ['f16', 'f32'].map((sum) => ({ ...operands, cType: sum, resultType: sum }));
  const limits = { subgroupSize: 64, minSubgroupSize: 32, maxSubgroupSize: 64, cooperativeMatrixPropertiesKHR };
  const { binary, reflection } = compile(bitcode, { target: { ...description, vendor, limits }, kernels: [kernel] });
  runTool('spirv-val', ['--target-env', 'vulkan1.3', '-'], binary);
  return { text: disassemble(binary), entry: reflection.entryPoints[0] };
}

test('a kernel with matrices asks for sub-groups of 32', ON_VULKAN, async () => {
  const { entry, text } = await withMatrices('from_buffers', 'AMD');
  assert.equal(entry.subGroupSize, 32);
  assert.doesNotMatch(text, /OpVariable \S+ Workgroup/);
});

test('on NVIDIA matrices come by way of local memory, with both reads under way at once', ON_VULKAN, async () => {
  const { entry, text } = await withMatrices('from_buffers', 'NVIDIA');
  assert.equal(entry.abi.localBytesPerItem, 16);
  const [read, barrier, load] = ['OpLoad %v4uint', 'OpControlBarrier', 'OpCooperativeMatrixLoadKHR'];
  const steps = text.match(new RegExp([read, barrier, load].join('|'), 'g'));
  assert.deepEqual(steps, [read, read, barrier, barrier, load, barrier, barrier, load]);
});

test('a tile of halves that is filled 16 bytes at a time is an array of such vectors', ON_VULKAN, async () => {
  const { entry, text } = await withMatrices('from_tile', 'NVIDIA');
  assert.equal(entry.abi.localBytesPerItem, undefined);
  assert.match(text, /OpVariable %_ptr_Workgroup__arr_v4uint_uint_32 Workgroup/);
});
