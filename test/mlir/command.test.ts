// What a user of `volute mlir`, `compile` and `run` sees.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compileMlir, disassembleToMlir, transformMlir } from '../../src/api/mlir.ts';
import { needs, volute } from '../support/tools.ts';
import { print, refusal, SPLIT } from './support.ts';

const environment = (triple) => `spirv.target_env = #spirv.target_env<#spirv.vce<${triple}>, #spirv.resource_limits<>>`;
const BUFFER = '!spirv.ptr<!spirv.struct<(!spirv.rtarray<i32>)>, StorageBuffer>';

/** `out[id] = id * factor`, with the id read in a callee. */
const SCALE = `spirv.module Logical GLSL450 attributes {${environment('v1.3, [Shader], []')}} {
  spirv.GlobalVariable @"größe" built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.func @id() -> i32 "None" {
    %0 = spirv.mlir.addressof @"größe" : !spirv.ptr<vector<3xi32>, Input>
    %1 = spirv.Load "Input" %0 : vector<3xi32>
    %2 = spirv.CompositeExtract %1[0 : i32] : vector<3xi32>
    spirv.ReturnValue %2 : i32
  }
  spirv.func @scale(%factor: i32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), StorageBuffer>},
      %out: ${BUFFER} {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [2, 1, 1], subgroup_size = 16>} {
    %zero = spirv.Constant 0 : i32
    %i = spirv.FunctionCall @id() : () -> i32
    %p = spirv.AccessChain %out[%zero, %i] : ${BUFFER}, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
    %v = spirv.IMul %i, %factor : i32
    spirv.Store "StorageBuffer" %p, %v : i32
    spirv.Return
  }
}`;

const messagesOf = (text, options) =>
  transformMlir(text, options).diagnostics.map(({ line, message }) => `${line}: ${message}`);

test("an entry point lists its callees' globals, and keeps the fields that the target has no mode for", () => {
  const text = print(SCALE, { lowerAbiAttrs: true });
  assert.match(text, /spirv.EntryPoint "GLCompute" @scale, @"gr\\C3\\B6\\C3\\9Fe"\n/);
  assert.match(text, /entry_point_abi<subgroup_size = 16>/);
  assert.match(
    print(SCALE.replace('v1.3', 'v1.4'), { lowerAbiAttrs: true }),
    /@scale, @scale_arg_0, @scale_arg_1, @"gr/,
  );
});

test('the nearest target environment wins', () => {
  const inner = 'spirv.module Logical GLSL450 { spirv.GlobalVariable @v : !spirv.ptr<f64, Private> }';
  const nested = (...triples) =>
    triples.reduceRight((text, triple) => `module attributes {${environment(triple)}} { ${text} }`, inner);
  const [plain, wide] = ['v1.0, [Shader], []', 'v1.0, [Geometry, Float64], []'];
  assert.match(
    print(nested(plain, wide), { updateVce: true }),
    /requires #spirv.vce<v1.0, \[Float64, Shader, Matrix\]/,
  );
  assert.match(refusal(nested(wide, plain), { updateVce: true }).message, /capability in \[Float64\]/);
});

test('a named target stands in for a missing environment', () => {
  const bare = SCALE.replace(/attributes \{spirv.target_env.*\} \{/, '{');
  assert.throws(() => compileMlir(bare), /missing 'spirv.target_env' attribute.*--target/);
  for (const options of [{ target: 'vulkan1.2' }, { target: 'spv1.3' }, { extensions: ['+all'] }]) {
    assert.match(
      disassembleToMlir(compileMlir(bare.replace(', subgroup_size = 16', ''), options).binary),
      /"GLCompute".*\n.*"LocalSize", 2, 1, 1/,
    );
  }
});

test('run binds buffers and scalars', needs('lavapipe'), () => {
  const { stdout, stderr } = volute(['run', '-', '--global', '4', '--arg', 'i32=3', '--arg', 'i32[4]', '--json'], {
    input: SCALE,
  });
  assert.deepEqual(JSON.parse(stdout || stderr).args[1], [0, 3, 6, 9]);
});

test('CRLF, tabs and a byte-order mark change nothing', () => {
  const saved = (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n').replaceAll('  ', '\t')}`);
  assert.deepEqual(compileMlir(saved(SCALE)).binary, compileMlir(SCALE).binary);
  const file = [SCALE, '// expected-error @+1 {{function-like}}\nspirv.Return\n'].join(SPLIT);
  const options = { splitInputFile: true, verifyDiagnostics: true };
  assert.equal(print(saved(file), options), print(file, options));
});

test('a lone CR ends a comment, and an invisible character is named', () => {
  assert.deepEqual(messagesOf('// note\rmodule\u00a0{}'), ['2: unexpected character U+00A0']);
});

test('chunks are handled on their own, and keep their line numbers', () => {
  const input = ['spirv.Return', 'module @kept {}', 'spirv.Kill %x'].join(SPLIT);
  const { status, stdout, stderr } = volute(['mlir', '-', '--split-input-file'], { input });
  assert.equal(status, 1);
  assert.match(stdout, /^\/\/ -----\nmodule @kept \{\n\}\n+\/\/ -----\n$/);
  assert.deepEqual(stderr.match(/(?<=:)\d+(?=:\d+: error)/g), ['1', '5']);
});

test('expectations match by line, severity and text', () => {
  const options = { verifyDiagnostics: true };
  for (const text of [
    'spirv.Return // expected-error {{function-like}}',
    'spirv.Return\n// expected-error@-1 {{function-like}}',
    'spirv.Return\n// expected-error @above {{function-like}}',
    '// expected-error-re @below {{in a {{f.*}}-like op}}\nspirv.Return',
    '// expected-note @+2 {{existing}}\n// expected-error @+2 {{redefinition}}\nmodule @a {}\nmodule @a {}',
  ]) {
    assert.deepEqual(messagesOf(text, options), [], text);
  }
  const [unexpected, missing] = messagesOf('// expected-warning @+1 {{function-like}}\nspirv.Return', options);
  assert.match(unexpected, /^2: unexpected error: .*function-like/);
  assert.equal(missing, '1: expected warning "function-like" was not produced');
});

test("other dialects' operations need a flag, and host code is kept as text", () => {
  const foreign = '"other.op"() : () -> ()';
  assert.match(refusal(foreign).message, /--allow-unregistered-dialect/);
  assert.ok(print(foreign, { allowUnregisteredDialect: true }).includes(foreign));
  const host = (body) =>
    `!t = f32\nfunc.func @host(%m: memref<4x!t>) {\n  memref.dealloc %m : memref<4x!t>\n  ${body}\n}`;
  assert.match(print(host('return')), /memref.dealloc %m : memref<4xf32>/);
  assert.match(refusal(host('spirv.Return')).message, /only in generic form/);
});
