// Inline PTX as a language, NVVM's intrinsics, and the manual's lists. agreement.test.ts has the instructions' values.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cudaArguments } from '../../src/front/cuda/clang-arguments.ts';
import { libdeviceLowering } from '../../src/front/cuda/libdevice.ts';
import { instructionNames } from '../../src/front/cuda/ptx/instructions.ts';
import { compile, disassemble } from '../../src/index.ts';
import { launch, needsDriver } from '../support/launch.ts';
import { needs, root, runTool } from '../support/tools.ts';
import { expand } from './agreement/case.ts';
import { FAMILIES } from './agreement/groups.ts';

const kernelOf = (body, declarations = '') => `target triple = "nvptx64-nvidia-cuda"
  define ptx_kernel void @k(ptr addrspace(1) %out, i32 %n) {
    ${body}
    ret void
  }
  ${declarations}`;

/** It stores `%r0` to `%r8`, and leaves before it overwrites the first. `%n` is 5. */
const PROGRAM = `
    %low = call i32 asm sideeffect "add.cc.u32 $0, $1, -1;", "=r,r"(i32 %n)
    %r0 = call i32 asm sideeffect "addc.u32 $0, $1, 0;", "=r,r"(i32 %low)
    call void asm sideeffect ".reg .u32 kept; mov.u32 kept, $0;", "r"(i32 %n)
    %r1 = call i32 asm sideeffect "{ .reg .u32 kept; mov.u32 kept, 1; }\\0D\\0A\\09mul.lo.u32 $0, kept, \${1:c}; // $$", "=r,n"(i32 -3)
    %r2 = call i32 asm "{ .reg .pred %p<2>; L\${:uid}: /* ; */ add.s32 $0, $0, $0; setp.lt.s32 %p1, $0, 1 << 6 | 010; @%p1 bra.uni L\${:uid}; }", "=r,0"(i32 %n)
    %never = icmp eq i32 %n, 0
    %r3 = call i32 asm sideeffect "mov.u32 $0, 0x7;\\0A\\09@$2 ld.global.b32 { $0 }, [ $1 + 0 ];", "=r,l,b"(ptr addrspace(1) null, i1 %never)
    %pair = call <2 x half> asm "cvt.rn.f16x2.f32 $0, 0f3F800000, $1;", "=r,f"(float 2.0)
    %r4 = bitcast <2 x half> %pair to i32
    %r5 = call i32 asm "", "=r,0"(i32 %n)
    %sum = call float @llvm.nvvm.add.rp.f(float 1.0, float 0x3CB0000000000000)
    %cut = call float @llvm.nvvm.fadd.f32(float %sum, float 0x3E78000000000000, i32 0)
    %r6 = bitcast float %cut to i32
    %r7 = call i32 @llvm.nvvm.prmt.f4e(i32 50462976, i32 117835012, i32 %n)
    %r8 = call i32 @llvm.nvvm.atomic.max.gen.i.cta.i32.p1(ptr addrspace(1) %out, i32 %n)
    ${[0, 1, 2, 3, 4, 5, 6, 7, 8].map((at) => `call void asm sideeffect "st.global.u32 [$0+4*${at}], $1;", "l,r"(ptr addrspace(1) %out, i32 %r${at})`).join('\n')}
    call void asm sideeffect "{ .reg .pred p; setp.eq.u32 p, $0, 5; @p exit; }", "r"(i32 %n)
    store i32 99, ptr addrspace(1) %out
    call void @llvm.nvvm.exit()`;

const INTRINSICS = `declare float @llvm.nvvm.add.rp.f(float, float)
  declare float @llvm.nvvm.fadd.f32(float, float, i32)
  declare i32 @llvm.nvvm.prmt.f4e(i32, i32, i32)
  declare i32 @llvm.nvvm.atomic.max.gen.i.cta.i32.p1(ptr addrspace(1), i32)
  declare void @llvm.nvvm.exit()`;

for (const driver of ['vulkan', 'intel', 'webgpu', 'emulator']) {
  test(
    `registers, the carry and labels work across and within statements on ${driver}`,
    needsDriver(driver),
    async () => {
      const [out] = await launch(driver, kernelOf(PROGRAM, INTRINSICS), [new Int32Array(9), 5]);
      assert.deepEqual([...out], [5, -15, 80, 7, 0x3c004000, 5, 0x3f800001, 0x04030201, 0]);
    },
  );
}

test('PTX outside the table gets an error that names it, at its line', () => {
  const refusals = [
    ['wgmma.fence.sync.aligned;', /instruction 'wgmma.fence.sync.aligned' is not supported/],
    ['tex.1d.v4.s32.s32 {$0, _, _, _}, [$1, {$1}];', /instruction 'tex.1d.v4.s32.s32' is not supported/],
    ['add.rs.f32 $0, $1, $1;', /'add.rs.f32': the modifier .rs/],
    ['add.f32.f16 $0, $1, $1;', /the modifier .f16/],
    ['popc.b16 $0, $1;', /the type .b16/],
    ['min.f32 $0, $1, $1, $1;', /too many operands/],
    ['add.u32 $0, $1;', /too few operands/],
    ['mul.u32 $0, $1, $1;', /needs .lo or .hi or .wide/],
    ['lop3.b32 $0, $1, $1, $1, $1;', /must be a constant/],
    ['bar.sync 1, 64;', /no barrier for a part of a block/],
    ['mov.u32 $0, %smid;', /register '%smid' is not supported/],
    ['mov.u32 $0, t;', /'t' is not a declared PTX register/],
    ['bra L; @$1 ld.param.u32 $0, [$1]; L:', /the modifier .param/],
    ['bra ELSEWHERE;', /label 'ELSEWHERE' is not in the same asm statement/],
    ['mov.u32 $0, $7;', /no operand %7/],
    ['.shared .u32 s;', /directive '.shared'/],
    ['mov.u32 $0 $1;', /cannot parse inline PTX: expected ';' after 'mov .u32 %0', but found '%1'/],
  ];
  const body = refusals.map(([text]) => `call i32 asm sideeffect "${text}", "=r,r"(i32 %n)`).join('\n');
  assert.throws(
    () => compile(kernelOf(body)),
    ({ diagnostics }) => {
      assert.deepEqual(
        diagnostics.map(({ line }) => line),
        refusals.map((_, index) => index + 3),
      );
      for (const [index, [, message]] of refusals.entries()) assert.match(diagnostics[index].message, message);
      return true;
    },
  );
});

test('every function of libdevice that clang declares is known', needs('clang-22'), () => {
  const resources = runTool('clang-22', ['-print-resource-dir']).toString().trim();
  const names = readFileSync(join(resources, 'include/__clang_cuda_libdevice_declares.h'), 'utf8').match(
    /(?<=__nv_)\w+/g,
  );
  assert.ok(names.length > 400);
  assert.deepEqual(
    names.filter((name) => !libdeviceLowering(name)),
    [],
  );
});

test('the manual lists the instructions of the table, and only functions that are compared with nvcc', () => {
  const manual = readFileSync(join(root, 'docs/cuda-device.md'), 'utf8');
  const listedUnder = (heading) =>
    [
      ...manual
        .split(`\n## ${heading}\n`)[1]
        .split('\n#')[0]
        .matchAll(/^\|[^|]*\|([^|]*)/gm),
    ]
      .flatMap(([, cell]) => cell.match(/(?<=`)[\w.{},]+(?=`)/g) ?? [])
      .filter((name) => /\w/.test(name))
      .flatMap(expand);
  const stems = (names) => [...new Set(names.map((name) => name.split('.')[0]))].sort();
  assert.deepEqual(stems(listedUnder('PTX instructions')), stems([...instructionNames(), 'bra']));
  const words = new Set(
    FAMILIES.flatMap(({ kernels }) => kernels.flatMap(({ cases }) => cases.flatMap(({ body }) => body.match(/\w+/g)))),
  );
  assert.deepEqual(
    listedUnder('Functions').filter((name) => !words.has(name)),
    [],
  );
});

test('wmma uses cooperative matrices just where the device has the shape', needs('clang-22', 'spirv-val'), () => {
  const source = `#include <mma.h>
    using namespace nvcuda::wmma;
    template <int M, int N> __device__ void product(const half *in, float *out) {
      __shared__ __align__(32) half tile[512];
      ((int4 *)tile)[threadIdx.x] = ((const int4 *)in)[threadIdx.x];
      __syncthreads();
      fragment<matrix_a, M, N, 16, half, row_major> a;
      fragment<matrix_b, M, N, 16, half, col_major> b;
      fragment<accumulator, M, N, 16, float> c;
      fill_fragment(c, 0);
      load_matrix_sync(a, in, 16);
      load_matrix_sync(b, tile, 16);
      mma_sync(c, a, b, c);
      store_matrix_sync(out, c, N, mem_row_major);
    }
    __global__ void square(const half *in, float *out) { product<16, 16>(in, out); }
    __global__ void tall(const half *in, float *out) { product<32, 8>(in, out); }`;
  const flags = [...cudaArguments({ headers: join(root, 'include') }), '-O2', '-c', '-emit-llvm', '-o', '-', '-'];
  const ir = runTool('clang-22', flags, source);
  const shape = { mSize: 16, nSize: 16, kSize: 16, aType: 'f16', bType: 'f16', accSat: false, scope: 'Subgroup' };
  const shapes = ['f16', 'f32'].map((sum) => ({ ...shape, cType: sum, resultType: sum }));
  const deviceWith = (limits) => ({
    formatVersion: 1,
    api: 'vulkan',
    spirvVersion: '1.6',
    capabilities: expand(
      'Shader Int{16,64} Float16 StorageBuffer16BitAccess PhysicalStorageBufferAddresses VulkanMemoryModel CooperativeMatrixKHR GroupNonUniform{Ballot,Shuffle}',
    ),
    extensions: ['SPV_KHR_cooperative_matrix'],
    limits: { subgroupSize: 32, cooperativeMatrixPropertiesKHR: shapes, ...limits },
  });
  const products = (limits) => {
    const { binary } = compile(ir, { target: deviceWith(limits) });
    runTool('spirv-val', ['--target-env', 'vulkan1.3', '-'], binary);
    return disassemble(binary).match(/OpCooperativeMatrixMulAddKHR/g)?.length ?? 0;
  };
  assert.equal(products({}), 1);
  assert.equal(products({ subgroupSize: 64 }), 0);
  assert.equal(products({ cooperativeMatrixPropertiesKHR: [] }), 0);
  assert.throws(() => products({ cooperativeMatrixPropertiesKHR: [shape] }), /'cType' in a device description must be/);
});
