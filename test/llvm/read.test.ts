import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { verifyModule } from '../../src/analysis/verify/index.ts';
import { printModule, printType } from '../../src/front/llvm/print/module.ts';
import { readModule } from '../../src/front/llvm/read.ts';
import { needs, root, runTool } from '../support/tools.ts';

const input = (name) => readFileSync(new URL(`inputs/${name}`, import.meta.url));
const reprint = (source) => printModule(readModule(source, 'in'));
const assemble = (text, version = 22) => runTool(`llvm-as-${version}`, ['-o', '-'], text);

/** The printed module, and what the printer leaves out. */
function describe(source) {
  const module = readModule(source, 'in');
  verifyModule(module);
  assert.deepEqual(module.problems, []);
  const instructions = module.functions.flatMap((fn) => fn.blocks.flatMap((block) => block.instructions));
  return {
    text: printModule(module),
    locations: [...module.variables, ...module.functions, ...instructions].map(({ location }) => location),
    hints: module.functions.map((fn) => fn.arguments.map(({ pointeeHint }) => pointeeHint && printType(pointeeHint))),
  };
}

test('text and bitcode of all the syntax give the same IR', needs('llvm-as-22'), () => {
  assert.deepEqual(describe(assemble(input('syntax.ll'))), describe(input('syntax.ll')));
});

test('LLVM reads the printed module as the same module', needs('llvm-as-22'), () => {
  const printed = reprint(input('syntax.ll'));
  assert.equal(reprint(printed), printed);
  // The IR does not keep the personality that LLVM's verifier asks of a function with a landing pad.
  const catchless = printed.replace(/^define void @exceptions.*?\n}\n\n/ms, '');
  assert.equal(reprint(assemble(catchless)), catchless);
});

test('typed pointers become opaque and leave hints', needs('llvm-as-14'), () => {
  const fromText = describe(input('typed-pointers.ll'));
  assert.deepEqual(describe(assemble(input('typed-pointers.ll'), 14)), fromText);
  assert.deepEqual(fromText.hints, [['%node', '%opencl.image2d_ro_t', 'float']]);
  assert.doesNotMatch(fromText.text, /\*|bitcast/);
});

for (const version of [14, 15, 19, 22]) {
  for (const level of ['-O0', '-O2']) {
    test(`clang ${version} ${level} -g gives the same IR as text and as bitcode`, needs(`clang-${version}`), () => {
      const source = join(root, 'examples/blur.cl');
      const options = ['--target=spir64', level, '-g', '-fno-discard-value-names', '-emit-llvm', source, '-o', '-'];
      const [text, bitcode] = ['-S', '-c'].map((mode) => describe(runTool(`clang-${version}`, [mode, ...options])));
      assert.deepEqual(bitcode, text);
      assert.ok(text.locations.some((location) => location?.file === source && location.column > 0));
      assert.doesNotMatch(text.text, /dbg/);
    });
  }
}

test('attributes have one form', () => {
  const text = reprint(input('syntax.ll'));
  assert.match(text, /@reads\(\) "bare" "key"="value" readonly\n/);
  assert.match(text, /@writes\(\) writeonly\n/);
  assert.match(text, /@changes\(\)\n/);
  assert.match(text, /dereferenceable\(8\) noalias nocapture readonly %p, ptr %q/);
  assert.match(text, /@setByHost = addrspace\(1\) global/);
});

test('a file as people save it reads like a clean one', () => {
  const text = input('syntax.ll').toString();
  const saved = `\ufeff; é\n/* } */${text.replaceAll('  ', '\t').trimEnd()}`.replaceAll('\n', '\r\n');
  assert.equal(reprint(saved), reprint(text));
  assert.equal(reprint(Buffer.from(saved)), reprint(text));
  assert.equal(reprint(text.replaceAll('\n', '\r')), reprint(text));
});

test('wrapped bitcode reads like bare bitcode', needs('llvm-as-22'), () => {
  const bare = assemble(input('kernels.ll'));
  const header = Buffer.from(Uint32Array.of(0x0b17c0de, 0, 20, bare.length, 0).buffer);
  assert.equal(reprint(Buffer.concat([header, bare, Buffer.alloc(12)])), reprint(bare));
});

test('what a newer LLVM adds is skipped', () => {
  const module = (extra) => `
    define ${extra('shiny')} i32 @f(ptr ${extra('aim(at: (1, 2))')} %p) ${extra('#0 later(3)')} {
      ${extra('#dbg_future(ptr %p, !0, !DINew(a: ")"))')}
      %x = call ${extra('lucky')} i32 @f(ptr ${extra('plain')} %p) ${extra('rare')}
      ret i32 %x
    }
    ${extra('attributes #0 = { denormal_fpenv(float: preservesign|ieee) size=4 }\n!0 = !DIFuture(x: 1)')}`;
  assert.equal(reprint(module(String)), reprint(module(() => '')));
});

test('every spelling of a float gives its bits', () => {
  const literals = [
    ['float 1.5', 0x3fc00000n],
    ['float 1.000000e-01', 0x3dcccccdn],
    ['float f0x3DCCCCCD', 0x3dcccccdn],
    ['float 0x3FB99999A0000000', 0x3dcccccdn],
    ['float 0x7FF4000020000000', 0x7fa00001n],
    ['float -0x1.8p1', 0xc0400000n],
    ['double 0x1.0p-1074', 1n],
    ['float +inf', 0x7f800000n],
    ['half -inf', 0xfc00n],
    ['float -qnan', 0xffc00000n],
    ['float +nan(0x12)', 0x7fc00012n],
    ['double +snan(0x1)', 0x7ff0000000000001n],
    ['bfloat 0xR3F80', 0x3f80n],
    ['fp128 0xL00000000000000013FFF000000000000', 0x3fff0000000000000000000000000001n],
  ];
  for (const [literal, bits] of literals) {
    assert.equal(readModule(`@x = global ${literal}`, 'in').variables[0].initializer.bits, bits, literal);
  }
});

test('bytes are read as integers', () => {
  const text = reprint('define ptr @f(b64 %x) {\n %p = bitcast b64 %x to ptr\n ret ptr %p\n}');
  assert.match(text, /%p = inttoptr i64 %x to ptr/);
});

test('an intrinsic needs no declaration, and a module no data layout', () => {
  const module = readModule('target triple = "spir"\ndefine void @f() {\n call void @llvm.trap()\n ret void\n}', 'in');
  assert.equal(module.functions[1].name, 'llvm.trap');
  assert.equal(module.layout.pointerBits(), 32);
});
