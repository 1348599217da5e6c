import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needs } from '../support/tools.ts';
import { moduleOf } from './samples.ts';
import { mlirRefusals, refusal } from './support.ts';

const inModule = (text) => `spirv.module Logical GLSL450 {\n${text}\n}`;
const inFunction = (text) => moduleOf(`${text}\nspirv.Return`);
const withType = (type) => `\nfunc.func private @f(${type})`;
const withAttribute = (attribute) => `\nmodule attributes {${attribute}} {}`;
const EMPTY = 'spirv.func @f() "None" { spirv.Return }';

const STRUCTURE = [
  'spirv.module { }',
  'spirv.module Logical VulkanKHR { }',
  'spirv.module Physical GLSL450 { }',
  'spirv.module Logical GLSL450 {\n^a:\n"spirv.Nop"() : () -> ()\n^b:\n"spirv.Nop"() : () -> ()\n}',
  'func.func @f(%x: f32) {\nspirv.module Logical GLSL450 {\n%0 = spirv.FNegate %x : f32\n}\nreturn\n}',
  '\nspirv.Return',
  'func.func @f() {\nspirv.func @g() "None" { spirv.Return }\nreturn\n}',
  'func.func @f() {\nspirv.GlobalVariable @v : !spirv.ptr<f32, Private>\nreturn\n}',
  'func.func @f() {\nspirv.mlir.merge\n}',
  ...[
    '"other.op"() : () -> ()',
    'spirv.func @f() "None" {\n"other.op"() : () -> ()\nspirv.Return\n}',
    'spirv.func @f() "None"',
    'spirv.func @f() "None" {\nspirv.func @g() "None" { spirv.Return }\nspirv.Return\n}',
    'spirv.func @f() { spirv.Return }',
    'spirv.func @f() "Fast" { spirv.Return }',
    'spirv.func @f() -> i32 "None" {\nspirv.Return\n}',
    'spirv.func @f() -> (i32, i32) "None" {\nspirv.Kill\n}',
    'spirv.func @f(%x: i32) "None" {\nspirv.ReturnValue %x : i32\n}',
    'spirv.func @f(%x: i32) -> f32 "None" {\nspirv.ReturnValue %x : i32\n}',
    'spirv.func @f() "None" {\nspirv.Unreachable\n}',
    'spirv.func @f(%p: !spirv.ptr<i32, PhysicalStorageBuffer>) "None" { spirv.Return }',
    `${EMPTY}\n${EMPTY}`,
    'spirv.EntryPoint "GLCompute" @missing',
    `${EMPTY}\nspirv.EntryPoint "Compute" @f`,
    `${EMPTY}\nspirv.EntryPoint "GLCompute" @f, @f`,
    `${EMPTY}\nspirv.EntryPoint "GLCompute" @f\nspirv.EntryPoint "GLCompute" @f`,
    `${EMPTY}\nspirv.ExecutionMode @f "Huge", 1`,
    'spirv.GlobalVariable @v : f32',
    'spirv.GlobalVariable @v : !spirv.ptr<f32, Generic>',
    'spirv.GlobalVariable @v initializer(@w) : !spirv.ptr<f32, Private>',
    'spirv.SpecConstant @c spec_id(-2) = 1 : i32',
    'spirv.SpecConstant @c = 1 : i4',
    'spirv.SpecConstant @c = dense<1> : vector<2xi32>',
    'spirv.SpecConstant @c = 1 : i32\nspirv.SpecConstantComposite @d (@c) : vector<2xi32>',
    'spirv.SpecConstant @c = 1 : i32\nspirv.SpecConstantComposite @d (@c, @c) : vector<2xf32>',
    'spirv.SpecConstant @c = 1 : i32\nspirv.EXT.SpecConstantCompositeReplicate @d (@c) : i32',
  ].map(inModule),
];

const BODIES = [
  'spirv.FAdd %i, %i : !i',
  'spirv.FAdd %f, %nowhere : !f',
  'spirv.FAdd %f, %f : !d',
  '%x = spirv.FNegate %y : !f\n%y = spirv.FNegate %f : !f',
  '%one = spirv.FNegate %f : !f',
  'spirv.Frobnicate %f : !f',
  'spirv.IEqual %f, %f : !f',
  'spirv.Bitcast %f : !f to !l',
  'spirv.SConvert %i : !i to !i',
  'spirv.Select %b4, %f, %f : !b4, !f',
  'spirv.Constant 300 : i8',
  'spirv.Constant dense<[1, 2]> : vector<3xi32>',
  'spirv.Constant dense<1> : tensor<4xi32> : !spirv.array<3 x i32>',
  'spirv.Constant [1 : i32, 2.0 : f32] : !spirv.array<2 x i32>',
  'spirv.Constant unit : i32',
  'spirv.Variable : !spirv.ptr<f32, Private>',
  'spirv.Variable init(%f) : !spirv.ptr<f32, Function>',
  'spirv.Load "Private" %pi : !i',
  'spirv.Load "Workgroup" %pi ["Aligned"] : !i',
  'spirv.Load %pi : !i',
  'spirv.AccessChain %ps[%i] : !ps, !i -> !pi',
  'spirv.AccessChain %ps[%one] : !ps, !i -> !pi',
  'spirv.CompositeExtract %s[2 : i32] : !s',
  'spirv.CompositeConstruct %f, %f : (!f, !f) -> !f3',
  'spirv.VectorShuffle [0 : i32, 9 : i32] %f2, %f2 : !f2, !f2 -> !f2',
  'spirv.MemoryBarrier <Device>, <Acquire|Release>',
  'spirv.GroupNonUniformElect <Device> : !b',
  'spirv.GroupNonUniformIAdd <Subgroup> <ClusteredReduce> %i : !i -> !i',
  'spirv.ImageRead %texture, %i2 : !texture, !i2 -> !f4',
  'spirv.FunctionCall @missing() : () -> ()',
  'spirv.mlir.addressof @sample : !pi',
  'spirv.mlir.referenceof @sample : !i',
  '%x = spirv.Not %i : !i\nspirv.SpecConstantOperation wraps "spirv.IAdd"(%x, %one) : (i32, i32) -> i32',
  'spirv.SpecConstantOperation wraps "spirv.BitCount"(%one) : (i32) -> i32',
  'spirv.Return',
  'spirv.Branch ^nowhere\n^next:',
  'spirv.Branch ^next(%f : f32)\n^next:',
  'spirv.Branch ^next(%f : f32)\n^next(%n: i32):',
  'spirv.BranchConditional %b [0, 0], ^next, ^next\n^next:',
  'spirv.BranchConditional %b, ^a, ^next\n^a:\n%x = spirv.FNegate %f : !f\nspirv.Branch ^next\n^next:\nspirv.FNegate %x : !f',
  'spirv.mlir.selection {\nspirv.Return\n}',
  'spirv.mlir.selection {\nspirv.mlir.merge\n}',
  'spirv.mlir.loop {\nspirv.Branch ^merge\n^merge:\nspirv.mlir.merge\n}',
  'spirv.mlir.loop {\nspirv.Branch ^h\n^h:\nspirv.Branch ^c\n^c:\nspirv.Branch ^m\n^m:\nspirv.mlir.merge\n}',
].map(inFunction);

const TYPES_AND_ATTRIBUTES = [
  ...[
    '!spirv.array<0 x f32>',
    '!spirv.array<4 x index>',
    '!spirv.array<4 x vector<5xf32>>',
    '!spirv.array<4 x f32, stride=0>',
    '!spirv.ptr<f32, Elsewhere>',
    '!spirv.matrix<5 x vector<2xf32>>',
    '!spirv.struct<(f32 [0], i32)>',
    '!spirv.struct<a>',
    '!spirv.sampled_image<f32>',
    '!spirv.coopmatrix<4xf32, Subgroup, MatrixA>',
    '!spirv.arm.tensor<2x?xi8>',
    'f32 {spirv.interface_var_abi = 4}',
    '!spirv.ptr<f32, Uniform> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), Uniform>}',
  ].map(withType),
  ...[
    'spirv.unknown',
    'spirv.target_env = 1',
    'spirv.entry_point_abi = 1',
    'a.b = #spirv.entry_point_abi<local_size = [1, 1, 1]>',
    'a.b = #spirv.vce<v2.0, [], []>',
    'a.b = #spirv.vce<v1.0, [Magic], []>',
    'a.b = #spirv.target_env<#spirv.vce<v1.0, [], []>, Acme, #spirv.resource_limits<>>',
  ].map(withAttribute),
];

function targeting(triple, body) {
  return moduleOf(
    `${body}\nspirv.Return`,
    `attributes {spirv.target_env = #spirv.target_env<#spirv.vce<${triple}>, #spirv.resource_limits<>>}`,
  );
}

function assertSameRefusals(inputs, options, ...flags) {
  const theirs = mlirRefusals(inputs, '--allow-unregistered-dialect', ...flags);
  for (const [index, input] of inputs.entries()) {
    const [ours, expected] = [refusal(input, { allowUnregisteredDialect: true, ...options }), theirs[index]];
    assert.ok(expected, `mlir-opt accepts ${input}`);
    assert.equal(ours?.line, expected.line, input);
    assert.ok(
      ours.message.includes(expected.message.replace(/^'[\w.]+' op +/, '')),
      `${ours.message}\n${expected.message}`,
    );
  }
}

test("invalid programs are refused on mlir-opt's line, in its words", needs('mlir-opt-22'), () => {
  assertSameRefusals([...STRUCTURE, ...BODIES, ...TYPES_AND_ATTRIBUTES], {});
});

test('a target that lacks something is refused as by MLIR', needs('mlir-opt-22'), () => {
  const kernel = 'Kernel, Addresses';
  const inputs = [
    inModule(EMPTY),
    targeting(`v1.0, [${kernel}, GroupNonUniform], []`, 'spirv.GroupNonUniformElect <Subgroup> : !b'),
    targeting(`v1.0, [${kernel}], []`, 'spirv.BitReverse %i : !i'),
    targeting(`v1.0, [${kernel}], []`, 'spirv.Constant 1.0 : f64'),
    targeting(`v1.0, [${kernel}, SubgroupBallotKHR], []`, 'spirv.KHR.SubgroupBallot %b : !i4'),
    targeting('v1.0, [Shader], []', ''),
  ];
  assertSameRefusals(inputs, { updateVce: true }, '--spirv-update-vce');
});

test('ABI lowering fails as in MLIR', needs('mlir-opt-22'), () => {
  const entry = 'spirv.func @f() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} { spirv.Return }';
  const geometry = '#spirv.target_env<#spirv.vce<v1.0, [Geometry], []>, #spirv.resource_limits<>>';
  const inputs = [inModule(entry), `module attributes {spirv.target_env = ${geometry}} {\n${inModule(entry)}\n}`];
  assertSameRefusals(inputs, { lowerAbiAttrs: true }, '--spirv-lower-abi-attrs');
});
