import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile, disassemble } from '../../src/index.ts';
import { validate } from '../../src/tools/validate/index.ts';

/** `declarations` are module-level lines; the body may store to `%out`. */
function translate(declarations, body) {
  const ir = `target triple = "spir64"\n${declarations}\ndefine spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {\n${body}\nret void\n}`;
  const { binary } = compile(ir, { extensions: '+all' });
  assert.deepEqual(validate(binary), []);
  return disassemble(binary);
}

/** One call, whose result is stored. */
function call(result, name, args, declarations = '') {
  const types = args.map((argument) => argument.replace(/ \S+$/, ''));
  return translate(
    `${declarations}\ndeclare spir_func ${result} @${name}(${types})`,
    `%r = call spir_func ${result} @${name}(${args})\nstore ${result} %r, ptr addrspace(1) %out`,
  );
}

const CALLS = [
  [
    'i8',
    '_Z34__spirv_ConvertFToU_Ruchar_sat_rtpf',
    ['float 1.0'],
    /SaturatedConversion[\s\S]*FPRoundingMode RTP[\s\S]*OpConvertFToU %uchar/,
  ],
  ['<2 x i8>', '_Z13__spirv_IsNanDv2_f', ['<2 x float> zeroinitializer'], /OpIsNan %v2bool[\s\S]*OpSelect %v2uchar/],
  ['i32', '_Z17__spirv_GroupIAddiii', ['i32 2', 'i32 1', 'i32 %n'], /OpGroupIAdd %uint %uint_2 InclusiveScan %n/],
  ['i32', '_Z16__spirv_GroupAllii', ['i32 2', 'i32 %n'], /OpINotEqual %bool[\s\S]*OpGroupAll %bool/],
  ['i32', '_Z17__spirv_ocl_s_absi', ['i32 %n'], /OpExtInst %uint %\w+ s_abs %n/],
  [
    '<2 x float>',
    '_Z26__spirv_ocl_vloadn_Rfloat2mPU3AS1Kfi',
    ['i64 0', 'ptr addrspace(1) %out', 'i32 2'],
    /vloadn %\w+ %\w+ 2$/m,
  ],
  ['i64', '_Z26__spirv_BuiltInWorkgroupIdi', ['i32 1'], /BuiltIn WorkgroupId[\s\S]*OpCompositeExtract %ulong %\w+ 1/],
  ['i64', '_Z28__spirv_GlobalInvocationId_zv', [], /BuiltIn GlobalInvocationId[\s\S]*OpCompositeExtract %ulong %\w+ 2/],
  ['float', '_Z20__spirv_SpecConstantif', ['i32 7', 'float 2.5'], /SpecId 7[\s\S]*OpSpecConstant %float 2.5/],
  ['i32', '_Z17__spirv_SDot_Rintii', ['i32 %n', 'i32 %n'], /OpSDot\w* %uint %n %n PackedVectorFormat4x8Bit/],
  ['half', '_Z36__builtin_spirv_ConvertE4M3ToFP16EXTc', ['i8 1'], /OpTypeFloat 8 Float8E4M3EXT[\s\S]*OpFConvert %half/],
];

for (const [result, name, args, expected] of CALLS) {
  test(`${name} becomes its instruction`, () => assert.match(call(result, name, args), expected));
}

test('a struct result comes through sret', () => {
  const text = translate(
    'declare spir_func void @_Z17__spirv_IAddCarryii(ptr sret({i32, i32}), i32, i32)',
    '%r = alloca {i32, i32}\ncall spir_func void @_Z17__spirv_IAddCarryii(ptr sret({i32, i32}) %r, i32 %n, i32 %n)',
  );
  assert.match(text, /(%\w+) = OpIAddCarry [\s\S]*OpStore %r \1/);
});

test('a lane of a built-in global is found through casts and byte offsets', () => {
  const text = translate(
    '@__spirv_BuiltInLocalInvocationId = external addrspace(1) constant <3 x i64>',
    `%p = getelementptr i8, ptr addrspace(4) addrspacecast (ptr addrspace(1) @__spirv_BuiltInLocalInvocationId to ptr addrspace(4)), i64 16
     %z = load i64, ptr addrspace(4) %p
     store i64 %z, ptr addrspace(1) %out`,
  );
  assert.match(text, /OpCompositeExtract %ulong %\w+ 2/);
  assert.doesNotMatch(text, /Import$/m);
});

test('decorations come from metadata', () => {
  const text = translate(
    '@g = addrspace(1) global i32 0, !spirv.Decorations !0\n!0 = !{!1}\n!1 = !{i32 5635, !"tag"}',
    'store i32 1, ptr addrspace(1) @g',
  );
  assert.match(text, /%g UserSemantic "tag"/);
});

test("a function with a body, or one that takes a class, is the user's", () => {
  const defined = translate(
    'define spir_func i32 @_Z3absi(i32 %x) { ret i32 7 }',
    '%r = call spir_func i32 @_Z3absi(i32 %n)',
  );
  assert.match(defined, /OpFunctionCall/);
  assert.match(call('i32', '_Z6lengthPU3AS14List', ['ptr addrspace(1) %out']), /"_Z6lengthPU3AS14List" Import/);
});

test('a built-in global that SPIR-V does not have is refused, and not left as an import', () => {
  const declared = '@__spirv_BuiltInFrobnicate = external addrspace(1) constant i32';
  assert.throws(
    () => translate(declared, 'load i32, ptr addrspace(1) @__spirv_BuiltInFrobnicate'),
    /:2:1: .*no built-in variable/,
  );
  assert.doesNotMatch(translate(declared, ''), /OpLoad/);
});

const REFUSED = [
  ['i32', '__spirv_Frobnicate', ['i32 %n'], /no instruction or built-in variable 'Frobnicate'/],
  ['i32', '__spirv_ocl_frobnicate', ['i32 %n'], /OpenCL.std has no instruction 'frobnicate'/],
  ['i32', '__spirv_GroupIAdd', ['i32 2', 'i32 %n', 'i32 %n'], /operand 2 of OpGroupIAdd must be an integer constant/],
  ['i32', '__spirv_IAdd', ['i32 %n'], /OpIAdd needs more operands/],
  ['i32', '__spirv_TypeInt', ['i32 32', 'i32 0'], /cannot be written as a call/],
  ['i32', '_Z15get_image_widthi', ['i32 %n'], /not an image/],
];

for (const [result, name, args, message] of REFUSED) {
  test(`a bad call of ${name} is refused at its line`, () => {
    assert.throws(
      () => call(result, name, args),
      ({ diagnostics: [first] }) => message.test(first.message) && first.line === 5,
    );
  });
}
