// What a module with warps needs of a device, and what it costs on one that has it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile, disassemble } from '../../src/index.ts';
import { needsDriver, testDevice } from '../support/launch.ts';
import { needs } from '../support/tools.ts';
import { bitcodeFrom, compileValid, ON_VULKAN } from '../vulkan/support.ts';
import { cudaBitcode, cudaKernels, range } from './support.ts';

const SUM = 'unsigned v = out[t]; for (int step = 16; step; step /= 2) v += __shfl_xor_sync(~0u, v, step); out[t] = v;';
const groupInstructions = ({ binary }) => disassemble(binary).match(/(?<=Op)(GroupNonUniform\w+|ControlBarrier)/g);

test('a whole warp on a device that has warps is the plain instruction', needs('clang-22', 'spirv-val'), () => {
  const body = `if (t >= out[0]) return;
    if (threadIdx.x / 32 == 1) out[t] = __reduce_add_sync(~0u, t); else out[t] = __reduce_add_sync(~0u, out[t]) + 1;
    out[t + 1] = __shfl_xor_sync(~0u, t, 4) + __shfl_sync(~0u, t, 3) + __ballot_sync(~0u, t & 1) + __any_sync(~0u, t & 2);`;
  const module = compileValid(cudaKernels([body]));
  const names = ['Any', 'Ballot', 'IAdd', 'IAdd', 'Shuffle', 'ShuffleXor'].map((name) => `GroupNonUniform${name}`);
  assert.deepEqual(groupInstructions(module).sort(), names);
  assert.doesNotMatch(disassemble(module.binary), /OpLoopMerge|Variable %\S+ Workgroup/);
  assert.equal(module.reflection.entryPoints[0].subGroupSize, 32);
});

test(
  'lanes that wait for each other in two arms of a branch are emulated there too',
  needs('clang-22', 'spirv-val'),
  () => {
    const body = 'if (t & 1) out[t] = __shfl_sync(~0u, t, 4); else atomicAdd(out, __shfl_sync(~0u, t, 5));';
    const module = compileValid(cudaKernels([body]));
    assert.deepEqual([...new Set(groupInstructions(module))], ['ControlBarrier']);
    assert.equal(module.reflection.entryPoints[0].subGroupSize, undefined);
  },
);

test('a module whose sub-group size the device lacks is refused at load', ON_VULKAN, async () => {
  const { binary } = compileValid(cudaKernels([SUM]));
  await assert.rejects(
    (await testDevice('vulkan')).load(binary),
    /kernel 'k0' needs sub-groups of 32, which llvmpipe.* lacks/,
  );
});

test('a required size that nothing in the kernel depends on is no need', ON_VULKAN, async () => {
  const source = '__attribute__((intel_reqd_sub_group_size(32))) kernel void k(global int *out) { *out = 3; }';
  const out = new Int32Array(1);
  await (await (await testDevice('vulkan')).load(compileValid(bitcodeFrom(source)))).launch('k', { global: 1 }, [out]);
  assert.equal(out[0], 3);
});

test('the local memory that emulation takes counts against the limit', ON_VULKAN, async () => {
  const body = `__shared__ unsigned s[8000]; s[out[t]] = t; __syncthreads(); out[t] = s[t]; ${SUM}`;
  const program = await (await testDevice('vulkan')).load(cudaKernels([body]));
  const launch = async () => program.launch('k0', { global: 256, local: 256 }, [new Uint32Array(256)]);
  await assert.rejects(launch, /needs 33024 bytes of local memory/);
});

test(
  'on OpenCL an emulated kernel keeps to the work-items that it has memory for',
  needsDriver('intel', 'clang-22'),
  async () => {
    const module = compile(cudaKernels(['out[blockIdx.x * blockDim.x + t] = __reduce_add_sync(~0u, 1);']));
    assert.equal(module.reflection.entryPoints[0].maxWorkGroupItems, 1024);
    const program = await (await testDevice('intel')).load(module.binary);
    const out = new Uint32Array(4096);
    await assert.rejects(
      async () => program.launch('k0', { global: 4096, local: 2048 }, [out]),
      /limit of 1024 work-items/,
    );
    await program.launch('k0', { global: 4096 }, [out]);
    assert.deepEqual([...new Set(out)], [32]);
  },
);

test("an OpenCL GPU's own sub-groups serve as whole warps", needsDriver('intel', 'clang-22'), async () => {
  const device = await testDevice('intel');
  const module = compile(cudaKernels([SUM]), { target: { ...device.info.description, deviceType: 'integrated-gpu' } });
  assert.deepEqual([...new Set(groupInstructions(module))], ['GroupNonUniformShuffleXor']);
  const out = Uint32Array.from(range(64, (t) => t + 1));
  await (await device.load(module)).launch('k0', { global: 64, local: 64 }, [out]);
  assert.deepEqual([...new Set(out)], [528, 1552]);
});

test(
  'a barrier that threads may return before is right for a named target, and plain on a GPU',
  ON_VULKAN,
  async () => {
    const ir = cudaKernels([
      '__shared__ unsigned s[64]; if (t >= 10) return; s[t] = t; __syncthreads(); out[t] = s[9 - t];',
    ]);
    const device = await testDevice('vulkan');
    const out = new Uint32Array(10);
    await (await device.load(compileValid(ir))).launch('k0', { global: 64, local: 64 }, [out]);
    assert.deepEqual([...out], range(10).reverse());
    const onGpu = compile(ir, { target: { ...device.info.description, deviceType: 'discrete-gpu' } });
    assert.deepEqual(groupInstructions(onGpu), ['ControlBarrier']);
  },
);

test('a kernel with a texture takes its thread numbers from the sub-groups', ON_VULKAN, async () => {
  const source = `extern "C" __global__ void k(unsigned *out, cudaTextureObject_t texture) {
    out[__shfl_xor_sync(~0u, threadIdx.y * 4 + threadIdx.x, 1)] = threadIdx.y * 10 + threadIdx.x + tex2D<float>(texture, 0, 0);
  }`;
  const text = disassemble(compileValid(cudaBitcode(source)).binary);
  assert.match(text, /BuiltIn SubgroupId/);
  assert.doesNotMatch(text, /BuiltIn LocalInvocationId/);
});
