import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile, disassemble, VoluteError } from '../../src/index.ts';

function kernel(declarations, body) {
  return `target triple = "spir64"\n${declarations}\ndefine spir_kernel void @k(ptr addrspace(1) %p) {\n${body}\nret void\n}`;
}

/** Each diagnostic as its source line and its message. */
function refusalsOf(text) {
  try {
    compile(text);
  } catch (error) {
    if (!(error instanceof VoluteError)) throw error;
    return error.diagnostics.map(({ sourceLine, message }) => [sourceLine?.trim().split(' ')[0], message]);
  }
  return [];
}

test('everything that cannot be lowered is reported together, each at its line', () => {
  const text = kernel(
    'declare i32 @llvm.x86.rdpid()\ndeclare float @llvm.ctpop.f32(float)',
    `%unknown = call i32 @llvm.x86.rdpid()
     %misused = call float @llvm.ctpop.f32(float 1.0)
     %wide = atomicrmw add ptr addrspace(1) %p, i128 1 monotonic
     %quad = load fp128, ptr addrspace(1) %p
     %sum = fadd fp128 %quad, %quad
     store fp128 %sum, ptr addrspace(1) %p`,
  );
  assert.deepEqual(refusalsOf(text), [
    ['%unknown', 'the intrinsic llvm.x86.rdpid has no equivalent in SPIR-V'],
    ['%misused', 'the arguments do not fit this intrinsic'],
    ['%wide', 'SPIR-V has no atomic operations on 128 bits'],
    ['%sum', 'the target cannot do this with fp128'],
  ]);
});

test('a name that only starts like a known intrinsic is unknown', () => {
  const text = kernel('declare float @llvm.sin.approx.f32(float)', '%r = call float @llvm.sin.approx.f32(float 1.0)');
  assert.deepEqual(refusalsOf(text), [['%r', 'the intrinsic llvm.sin.approx.f32 has no equivalent in SPIR-V']]);
});

test('an initializer cannot hold part of an address', () => {
  const text = kernel(
    '@a = addrspace(1) global i32 0\n@b = addrspace(1) global i24 ptrtoint (ptr addrspace(1) @a to i24)',
    '',
  );
  assert.deepEqual(refusalsOf(text), [['@b', 'the initializer computes with a type that the target lacks']]);
});

test('extensions are used only where they are allowed', () => {
  const text = kernel(
    '',
    `%old = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic
     %odd = fptoui float %old to i13
     %long = zext i13 %odd to i32
     store i32 %long, ptr addrspace(1) %p`,
  );
  const textWith = (extensions) => disassemble(compile(text, { extensions }).binary);
  assert.doesNotMatch(textWith([]), /OpExtension/);
  assert.match(textWith(['+all']), /OpTypeInt 13 0[\s\S]*OpAtomicFAddEXT/);
});
