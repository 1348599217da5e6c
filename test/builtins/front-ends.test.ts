import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { needs, root, runTool, scratchFolder } from '../support/tools.ts';
import { cuda, DRIVERS, memoized } from './kernels.ts';

const example = (name) => join(root, 'examples', name);
const clang = memoized((version, ...args) =>
  runTool(`clang-${version}`, [...args, '-c', '-emit-llvm', '-w', '-o', '-']),
);
const CUDA = ['-x', 'cuda', '--cuda-device-only', '-nogpulib', '-nogpuinc'];
const HIP = ['-x', 'hip', '--offload=spirv64', '--offload-device-only', '-nogpulib', '-nogpuinc'];

const zigCache = scratchFolder();

const zig = memoized((source, mode) => {
  const caches = ['--cache-dir', zigCache, '--global-cache-dir', zigCache];
  const output = join(zigCache, 'kernel.ll');
  runTool('zig', [
    'build-obj',
    source,
    '-target',
    'nvptx64-cuda',
    '-O',
    mode,
    `-femit-llvm-ir=${output}`,
    '-fno-emit-bin',
    ...caches,
  ]);
  return readFileSync(output);
});

/** What rustc writes for a checked comparison of slices. */
const RUST = `target triple = "nvptx64-nvidia-cuda"
  @text = private unnamed_addr constant [6 x i8] c"abd\\FFe\\00"
  @other = private unnamed_addr constant [4 x i8] c"abce"
  declare void @panic_bounds_check(i64, i64) cold noreturn
  declare i32 @memcmp(ptr, ptr, i64)
  declare i64 @strlen(ptr)
  declare float @cbrtf(float)
  define internal i32 @"order(u8, u8)"(ptr %left, i64 %length) {
    %order = call i32 @memcmp(ptr %left, ptr @text, i64 %length)
    %sign = call i32 @llvm.scmp.i32.i32(i32 %order, i32 0)
    ret i32 %sign
  }
  define ptx_kernel void @k(ptr %out, i32 %index) {
    %length = zext i32 %index to i64
    call void asm sideeffect "", "r,~{memory}"(ptr %out)
    %fits = icmp ult i64 %length, 4
    br i1 %fits, label %compare, label %panic
  panic:
    call void @panic_bounds_check(i64 %length, i64 4)
    unreachable
  compare:
    %sign = call i32 @"order(u8, u8)"(ptr @other, i64 %length)
    %rest = getelementptr i8, ptr @text, i64 %length
    %long = call i64 @strlen(ptr %rest)
    %count = trunc i64 %long to i32
    %root = call float @cbrtf(float 64.5)
    %whole = fptosi float %root to i32
    %a = insertelement <4 x i32> zeroinitializer, i32 %sign, i32 0
    %b = insertelement <4 x i32> %a, i32 %count, i32 1
    %c = insertelement <4 x i32> %b, i32 %whole, i32 2
    store <4 x i32> %c, ptr %out, align 4
    ret void
  }
  declare i32 @llvm.scmp.i32.i32(i32, i32)`;

for (const driver of DRIVERS) {
  for (const level of ['-O0', '-O2']) {
    test(`C++ for OpenCL at ${level} runs on ${driver}`, needsDriver(driver, 'clang-22'), async () => {
      const ir = clang(22, '--target=spirv64', level, example('polynomial.clcpp'));
      const [points] = await launch(driver, ir, [Float32Array.of(0, 1, 2, 3), Float32Array.of(1, 0, 1), 3], {
        global: 2,
      });
      assert.deepEqual([...points], [0, 0, -4, 12]);
    });

    test(`HIP at ${level} runs on ${driver}`, needsDriver(driver, 'clang-22'), async () => {
      const values = Uint32Array.from({ length: 64 }, (_, index) => index * index);
      const ir = clang(22, ...HIP, level, example('histogram.hip'));
      const [, counts] = await launch(driver, ir, [values, new Uint32Array(4)], { global: 64, local: 16 });
      assert.deepEqual([...counts], [32, 32, 0, 0]);
    });

    for (const version of [14, 22]) {
      test(
        `CUDA from clang ${version} at ${level} runs on ${driver}`,
        needsDriver(driver, `clang-${version}`),
        async () => {
          const squares = Float32Array.from({ length: 8 }, (_, index) => index * index);
          const ir = clang(version, ...CUDA, level, example('reverse.cu'));
          await launch(driver, ir, [squares], { global: 8, local: 4 });
          assert.deepEqual([...squares].map(Math.round), [3, 2, 1, 0, 7, 6, 5, 4]);
        },
      );
    }
  }

  for (const mode of ['Debug', 'ReleaseFast']) {
    test(`Zig in ${mode} mode runs on ${driver}`, needsDriver(driver, 'zig'), async () => {
      const [steps] = await launch(driver, zig(example('collatz.zig'), mode), [Uint32Array.of(1, 6, 27, 99), 3], {
        global: 4,
        local: 2,
      });
      assert.deepEqual([...steps], [0, 8, 111, 99]);
    });
  }

  test(`Zig's safety checks work on ${driver}`, needsDriver(driver, 'zig'), async () => {
    const ir = zig(join(root, 'test/builtins/checked.zig'), 'Debug');
    const [out] = await launch(driver, ir, [Uint32Array.of(2, 0, 9)], { global: 3 });
    assert.deepEqual([...out], [30, 10, 9]);
  });

  test(`Rust's panics and the C library work on ${driver}`, needsDriver(driver), async () => {
    const results = [];
    for (const index of [0, 2, 3, 4]) results.push([...(await launch(driver, RUST, [new Int32Array(4), index]))[0]]);
    assert.deepEqual(results, [
      [0, 5, 4, 0],
      [0, 3, 4, 0],
      [-1, 2, 4, 0],
      [0, 0, 0, 0],
    ]);
  });

  test(
    `HIP may declare the work-item functions and the barrier as C on ${driver}`,
    needsDriver(driver, 'clang-22'),
    async () => {
      const source = `extern "C" {
      __attribute__((device)) unsigned long get_local_id(unsigned);
      __attribute__((device)) void barrier(unsigned);
      __attribute__((global)) void k(int *out) {
        __attribute__((shared)) int tile[4];
        tile[get_local_id(0)] = out[get_local_id(0)];
        barrier(1);
        out[get_local_id(0)] = tile[3 - get_local_id(0)];
      }}`;
      const ir = runTool('clang-22', [...HIP, '-O2', '-c', '-emit-llvm', '-o', '-', '-'], source);
      const [out] = await launch(driver, ir, [Int32Array.of(1, 2, 3, 4)], { global: 4, local: 4 });
      assert.deepEqual([...out], [4, 3, 2, 1]);
    },
  );

  test(
    `CUDA's structs, constants and dynamic shared memory work on ${driver}`,
    needsDriver(driver, 'clang-22'),
    async () => {
      const source = `
      struct Line { int slope, offset; };
      __constant__ int table[4] = {10, 20, 30, 40};
      extern __shared__ int pool[];
      __device__ __attribute__((noinline)) int at(Line line, int *x) { line.offset += pool[*x]; return line.slope * *x + line.offset; }
      extern "C" __global__ void k(int *out, Line line) {
        int x = 3 - threadIdx.x;
        pool[threadIdx.x] = table[threadIdx.x];
        __syncthreads();
        out[threadIdx.x] = at(line, &x) + at(line, &x);
      }`;
      for (const level of ['-O0', '-O2']) {
        const args = [new Int32Array(4), new Uint8Array(Int32Array.of(100, 1).buffer), { localBytes: 16 }];
        const [out] = await launch(driver, cuda(source, level), args, { global: 4, local: 4 });
        assert.deepEqual([...out], [682, 462, 242, 22]);
      }
    },
  );

  test(`libdevice works on ${driver}`, needsDriver(driver, 'clang-22'), async () => {
    const source = `
      extern "C" __device__ int __nv_ffs(int), __nv_clzll(long long), __nv_mul24(int, int), __nv_brev(int), __nv_isnanf(float),
        __nv_float2int_rd(float), __nv_byte_perm(int, int, int), __nv_float_as_int(float), __nv_usad(int, int, int);
      extern "C" __device__ float __nv_fmaxf(float, float), __nv_saturatef(float), __nv_frexpf(float, int *), __nv_normcdff(float);
      extern "C" __global__ void k(int *out, int eight, float half) {
        int results[] = {__nv_ffs(eight), __nv_ffs(eight - 8), __nv_clzll(eight), __nv_mul24(eight | 1 << 24, -2), __nv_brev(eight),
          __nv_isnanf(half), __nv_float2int_rd(-half), __nv_float2int_rd(half * 1e30f), __nv_byte_perm(0x03020100, 0x07060504 + eight, 0x0417),
          __nv_float_as_int(__nv_saturatef(__nv_fmaxf(half, 7))), __nv_usad(eight, 20, 1), 0,
          int(__nv_normcdff(half) * 1000), __nvvm_f2i_rp(half), __nvvm_d2i_rm(-half), __nvvm_d2i_hi(half)};
        __nv_frexpf(half * 16, &results[11]);
        for (int index = 0; index < 16; index++) out[index] = results[index];
      }`;
    const [out] = await launch(driver, cuda(source), [new Int32Array(16), 8, 0.5]);
    assert.deepEqual(
      [...out],
      [4, 0, 60, -16, 1 << 28, 0, -1, 2 ** 31 - 1, 0x000c0107, 0x3f800000, 13, 4, 691, 1, -1, 0x3fe00000],
    );
  });

  test(`HIP's __builtin_spirv functions work on ${driver}`, needsDriver(driver, 'clang-22'), async () => {
    const source = `extern "C" __attribute__((global)) void k(unsigned *out) {
      out[__builtin_spirv_global_invocation_id(0)] = __builtin_spirv_workgroup_id(0) * 100 + __builtin_spirv_workgroup_size(0) * 10 + __builtin_spirv_local_invocation_id(0);
    }`;
    const ir = runTool('clang-22', [...HIP, '-O2', '-c', '-emit-llvm', '-o', '-', '-'], source);
    const [out] = await launch(driver, ir, [new Uint32Array(4)], { global: 4, local: 2 });
    assert.deepEqual([...out], [20, 21, 120, 121]);
  });
}

test('warp shuffles and votes see 32 lanes', needsDriver('intel', 'clang-22'), async () => {
  const source = `extern "C" __global__ void k(int *out) {
    int lane = threadIdx.x, sum = lane;
    for (int step = 16; step > 0; step /= 2) sum += __nvvm_shfl_sync_down_i32(-1, sum, step, 31);
    int *row = out + 5 * lane;
    row[0] = __nvvm_shfl_sync_idx_i32(-1, sum, 0, 31);
    row[1] = __nvvm_shfl_sync_up_i32(-1, lane, 3, (32 - 8) << 8);
    row[2] = __nvvm_shfl_sync_bfly_i32(-1, lane, 5, 31);
    row[3] = __nvvm_vote_ballot_sync(-1, lane % 4 == 0);
    row[4] = __nvvm_vote_all_sync(-1, lane < 40) + 2 * __nvvm_vote_any_sync(-1, lane == 7);
  }`;
  const [out] = await launch('intel', cuda(source), [new Int32Array(320)], { global: 64, local: 64 });
  const expected = Array.from({ length: 64 }, (_, lane) => [
    lane < 32 ? 496 : 1520,
    lane % 8 < 3 ? lane : lane - 3,
    lane ^ 5,
    0x11111111,
    lane < 32 ? 3 : 0,
  ]);
  assert.deepEqual([...out], expected.flat());
});

test('printf in CUDA takes its arguments from the buffer', needs('clang-22', 'spirv-dis'), () => {
  const source = `extern "C" __device__ int printf(const char *, ...);
    extern "C" __global__ void k(int a, long long b, float c) { printf("%d%% %lld %.2f", a, b, c); }`;
  const text = runTool('spirv-dis', ['-'], compile(cuda(source)).binary).toString();
  const types = / printf %\w+ (.*)/
    .exec(text)[1]
    .split(' ')
    .map((id) => new RegExp(`${id} = OpLoad (\\S+)`).exec(text)[1]);
  assert.deepEqual(types, ['%uint', '%ulong', '%double']);
});

test('what only NVIDIA has is refused at its line, all together', () => {
  const ir = `target triple = "nvptx64-nvidia-cuda"
    declare i32 @llvm.nvvm.read.ptx.sreg.smid()
    declare void @llvm.nvvm.wgmma.fence.sync.aligned()
    define ptx_kernel void @k() {
      %a = call i32 asm "mov.u32 $0, %pm0;", "=r"()
      %b = call i32 @llvm.nvvm.read.ptx.sreg.smid()
      call void @llvm.nvvm.wgmma.fence.sync.aligned()
      ret void
    }`;
  assert.throws(
    () => compile(ir),
    ({ diagnostics }) => {
      assert.deepEqual(
        diagnostics.map(({ line }) => line),
        [5, 6, 7],
      );
      assert.match(diagnostics[0].message, /PTX register '%pm0'/);
      assert.match(diagnostics[1].message, /smid/);
      assert.match(diagnostics[2].message, /wgmma.*NVIDIA/);
      return true;
    },
  );
});
