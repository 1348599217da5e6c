// CUDA and HIP on the command line.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertEnds } from '../cli/support.ts';
import { folderWith } from '../support/project.ts';
import { needs, volute } from '../support/tools.ts';

const cwd = folderWith({
  'mixed.cu': `#include <cooperative_groups.h>
__global__ void fine(int *out) { *out = 7; }
__global__ void grid() {
  cooperative_groups::this_grid().sync();
}
__global__ void heap(int **out) { *out = (int *)malloc(4); }
__global__ void table(cudaTextureObject_t *all, float *out) { *out = tex1D<float>(*all, 0); }`,
  'asserts.cu': `__device__ __noinline__ void check(int value) {
  assert(value % 2 == 0);
  assert(value < 9);
}
__global__ void k(int *out) {
  printf("%s|%5s\\n", out[1] ? "yes" : "no", "ab");
  if (threadIdx.x == 1) check(*out);
}`,
  'own.cu': `#define __global__ __attribute__((global))
struct float4 { int only; };
__global__ void own(float4 *out) { out->only = 1; }`,
  'vectors.hip': `#include <hip/hip_runtime.h>
__global__ void k(float2 *out) {
  float2 value = 2 * make_float2(hipThreadIdx_x, __shfl_xor(__lane_id(), 1)) - out[0];
  atomicMax(&out[1].x, value.x + value.y * 10 + __ballot(hipThreadIdx_x));
}`,
  'kit/include/cuda_runtime.h': '#error from the toolkit',
  'kit/include/crt/host_defines.h': '',
});
const withDriver = needs('clang-22', 'lavapipe');

test('--kernel passes over kernels that are refused', withDriver, () => {
  const result = volute('run mixed.cu --api vulkan --kernel fine --global 1 --arg i32[1]'.split(' '), { cwd });
  assertEnds(result, 0, /^$/);
  assert.equal(result.stdout, 'out: i32[1] = 7\n');
});

test('what a kernel cannot have is named at its line', needs('clang-22'), () => {
  assertEnds(
    volute('compile mixed.cu -k grid -k heap'.split(' '), { cwd }),
    1,
    /^mixed.cu:4:\d+: error: .*cooperative launch.*mixed.cu:6:\d+: error: .*no heap/s,
  );
  assertEnds(volute('compile mixed.cu -k table'.split(' '), { cwd }), 1, /^mixed.cu:7:\d+: error: .*own arguments/);
});

test('a file that declares what the headers do compiles without them', needs('clang-22'), () => {
  assertEnds(volute(['compile', 'own.cu'], { cwd }), 0, /^$/);
});

test("HIP's additions work", withDriver, () => {
  const { stdout } = volute('run vectors.hip --api vulkan --global 2 --local 2 --arg f32[]=1,0,0,0'.split(' '), {
    cwd,
  });
  assert.equal(stdout, 'out: f32[4] = 1, 0, 21, 0\n');
});

test('a toolkit comes from --cuda-path or CUDA_PATH', needs('clang-22'), () => {
  assertEnds(volute(['compile', 'mixed.cu', '--cuda-path', 'none'], { cwd }), 1, /'none' is no CUDA toolkit/);
  assertEnds(volute(['compile', 'mixed.cu'], { cwd, env: { CUDA_PATH: 'kit' } }), 1, /from the toolkit/);
});

for (const [api, driver] of [
  ['vulkan', 'lavapipe'],
  ['opencl', 'intel-opencl'],
]) {
  test(`a failed assertion prints its message on ${api}`, needs('clang-22', driver), () => {
    const { stdout } = volute(`run asserts.cu --api ${api} --global 2 --local 2 --arg i32[]=3,1`.split(' '), { cwd });
    assert.match(stdout, /yes\| {3}ab\n/);
    assert.ok(
      stdout.includes(
        'asserts.cu:2: void check(int): block: [0,0,0], thread: [1,0,0] Assertion `value % 2 == 0` failed.\n',
      ),
      stdout,
    );
  });
}
