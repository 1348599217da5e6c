// The dialect as it was spelled in 2019.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compileMlir, disassembleToMlir } from '../../src/mlir/index.ts';
import { print, refusal } from './support.ts';

const MODELS = 'addressing_model: "Logical", memory_model: "GLSL450"';
const moduleOf = (body, attributes = MODELS) => `spv.module {\n${body}\n} attributes {${attributes}}`;

test('the end of a module is supplied, and never printed or serialized', () => {
  const body = 'func @square(%x: f32) {\n%0 = spv.FMul %x, %x : f32\nspv.Return\n}';
  const [implicit, explicit] = [body, `${body}\nspv._module_end`].map((text) =>
    moduleOf(text, `${MODELS}, capabilities: ["Shader"], mine: 1`),
  );
  assert.equal(print(implicit), print(explicit));
  assert.equal(print(print(implicit)), print(implicit));
  assert.doesNotMatch(print(explicit), /_module_end/);
  assert.match(print(implicit, { printGeneric: true }), /"spv._module_end"/);
  const today = disassembleToMlir(compileMlir(explicit, { file: 'old.mlir' }), 'old.spv');
  assert.match(today, /spirv.module Logical GLSL450 .*\n.*@square.*\n.*spirv.FMul.*\n +spirv.Return\n +}\n}/);
});

test('each rule has its own message', () => {
  for (const [text, line, message] of [
    [moduleOf('', ''), 1, "requires attribute 'addressing_model'"],
    [moduleOf('', 'addressing_model: "Logical"'), 1, "requires attribute 'memory_model'"],
    [moduleOf('', 'addressing_model: "Flat"'), 1, "attribute 'addressing_model' failed to satisfy constraint"],
    [moduleOf('', `${MODELS}, extensions: [1]`), 1, "attribute 'extensions' failed to satisfy constraint"],
    [moduleOf('^a:\nspv.Return\n^b:'), 1, 'region with 1 blocks'],
    [moduleOf('"other.op"() : () -> ()'), 2, 'can only contain func and spv.* ops'],
    [moduleOf('func @f() {\n"other.op"() : () -> ()\n}'), 3, 'can only contain spv.* ops'],
    [moduleOf('func @f()'), 2, 'cannot contain external functions'],
    [moduleOf('func @f() {\nfunc @g() { spv.Return }\nspv.Return\n}'), 3, 'cannot contain nested functions'],
    [moduleOf('func @f() -> (i1, i1) {\nspv.Return\n}'), 3, 'functions returning values'],
    [`func @f(%x: f32) {\n${moduleOf('spv.FMul %x, %x : f32')}\nreturn\n}`, 3, 'defined outside the region'],
    ['func @f() {\nspv._module_end\n}', 2, "can only be used in a 'spv.module' block"],
    ['func @f() {\nspv.Return\n}', 2, "must appear in a 'func' op"],
    ['func @f(%x: i8) {\nspv.FMul %x, %x : i8\nreturn\n}', 2, 'must be scalar/vector of floating-point'],
  ]) {
    const found = refusal(text);
    assert.equal(found?.line, line, text);
    assert.ok(found.message.includes(message), found.message);
  }
});
