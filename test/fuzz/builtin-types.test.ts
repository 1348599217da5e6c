// Nothing in LLVM IR makes a builtin's declaration agree with its name, or `!spirv` metadata with SPIR-V's rules.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';

const IMAGE = 'target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)';
const LINE = 3;

function kernel(line, rest = '') {
  return `target triple = "spir64"
    define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(2) %c, ${IMAGE} %image) {
      ${line}
      ret void
    }
    ${rest}`;
}

function calling(result, name, args) {
  const types = args.map((argument) => argument.replace(/ \S+$/, ''));
  const use = result === 'void' ? '' : `store volatile ${result} %r, ptr addrspace(1) %p`;
  return kernel(`${use && '%r ='} call ${result} @${name}(${args})\n${use}`, `declare ${result} @${name}(${types})`);
}

const WRONG = {
  'a root of an integer': calling('i32', '_Z4sqrti', ['i32 4']),
  'a result of another type': calling('double', '_Z3expf', ['float 1.0']),
  'a printf that gives a short': calling('i16', 'printf', ['ptr addrspace(2) %c']),
  'a vector stored to constant memory': calling('void', '_Z7vstore2Dv2_imPi', [
    '<2 x i32> undef',
    'i64 0',
    'ptr addrspace(2) %c',
  ]),
  'an atomic store of an array': calling('void', '_Z12atomic_storePU3AS1Vll', [
    'ptr addrspace(1) %p',
    '[0 x i64] undef',
  ]),
  'a coordinate with too few lanes': calling('<4 x float>', '_Z11read_imagef14ocl_image2d_roi', [
    `${IMAGE} %image`,
    'i32 0',
  ]),
  'an instruction on the wrong types': calling('i32', '__spirv_IAdd', ['i32 1', 'float 1.0']),
  'a gather whose alignment is odd': calling('<2 x i32>', 'llvm.masked.gather.v2i32.v2p1', [
    '<2 x ptr addrspace(1)> undef',
    'i32 3',
    '<2 x i1> undef',
    '<2 x i32> undef',
  ]),
  'a saturating conversion from fp128': calling('i8', 'llvm.fptosi.sat.i8.f128', ['fp128 undef']),
};

for (const [name, text] of Object.entries(WRONG)) {
  test(`${name} is refused at its line`, () => {
    for (const target of ['spv1.6', 'vulkan1.3']) {
      assert.throws(
        () => compile(text, { target }),
        ({ diagnostics }) => diagnostics?.[0].line === LINE,
        target,
      );
    }
  });
}

test('what the output could not validly say is refused', () => {
  const sized = kernel('', '!0 = !{i32 4, i32 0, i32 1}').replace('%image)', '%image) !reqd_work_group_size !0');
  assert.throws(() => compile(sized), /work-group size 4x0x1/);
  assert.throws(() => compile(kernel('store i32 0, ptr addrspace(2) %c')), /3:.*read-only/);
  const decorated = kernel(
    '%r = load i32, ptr addrspace(1) %p, !spirv.Decorations !0',
    '!0 = !{!1}\n!1 = !{i32 1, i32 7}',
  );
  assert.throws(() => compile(decorated), /3:.*would not be valid SPIR-V/);
});

test("a shader's index into a buffer that holds one number is refused", () => {
  const buffer = 'target("spirv.VulkanBuffer", float, 12, 1)';
  const text = `target triple = "spirv1.6-unknown-vulkan1.3-compute"
    define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {
      %data = call ${buffer} @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
      %at = call ptr addrspace(11) @llvm.spv.resource.getpointer(${buffer} %data, i32 1)
      store float 1.0, ptr addrspace(11) %at
      ret void
    }`;
  assert.throws(() => compile(text, { target: 'vulkan1.3' }), /4:.*the index must/);
});
