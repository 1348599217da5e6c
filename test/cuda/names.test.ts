import assert from 'node:assert/strict';
import { test } from 'node:test';
import { answeringTo, findNamed, sourceNameOf } from '../../src/front/builtins/source-names.ts';
import { compile } from '../../src/index.ts';
import { needs, runTool } from '../support/tools.ts';

const NAMES = {
  _Z6reduceIfLj256ELb1EEvPT_: 'reduce<float, 256, true>',
  _Z6reduceIjLj2ELb0EEvPT_: 'reduce<unsigned int, 2, false>',
  _ZN12_GLOBAL__N_16hiddenEPs: 'hidden',
  _ZN1a1b4deepIJNS0_1VIiLin3EEEPKcEEEvPx: 'a::b::deep<a::b::V<int, -3>, const char*>',
  _Z4eachIZ4mainEUliE_EviT_: 'each',
  _ZL5twicePf: 'twice',
  _ZL5twicePi: 'twice',
  plain: 'plain',
};
const kernels = Object.keys(NAMES).map((name) => ({ name }));

test('a symbol gives its name in the source', () => {
  for (const [symbol, name] of Object.entries(NAMES)) assert.equal(sourceNameOf(symbol), name);
});

test('a kernel answers to any way of writing its name', () => {
  const found = (name) => answeringTo(kernels, name).map((kernel) => kernels.indexOf(kernel));
  const names = ['reduce', 'reduce<unsigned,2u,false>', 'deep', 'b::deep', 'eep', '_ZL5twicePi'];
  assert.deepEqual(names.map(found), [[0, 1], [1], [3], [3], [], [6]]);
  assert.throws(() => findNamed(kernels, 'twice', 'kernel'), /more than one kernel: _ZL5twicePf, _ZL5twicePi/);
});

test(
  "IR without a triple is NVIDIA's by its marks, and only the chosen kernel is compiled",
  needs('llvm-as-22'),
  () => {
    const ir = `
    declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    define void @good(ptr addrspace(1) %out) {
      %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
      store i32 %id, ptr addrspace(1) %out
      ret void
    }
    define void @refused(ptr %to) {
      indirectbr ptr %to, []
    }
    !nvvm.annotations = !{!0, !1}
    !0 = !{ptr @good, !"kernel", i32 1}
    !1 = !{ptr @refused, !"kernel", i32 1}`;
    const bitcode = runTool('llvm-as-22', ['-o', '-'], ir);
    assert.throws(() => compile(bitcode), /indirectbr/);
    const { entryPoints } = compile(bitcode, { target: 'vulkan1.3', kernels: ['good'] }).reflection;
    assert.deepEqual(
      entryPoints.map(({ name }) => name),
      ['good'],
    );
    assert.throws(() => compile(bitcode, { kernels: ['god'] }), /no kernel 'god'/);
  },
);
