// What OpenCL cannot do is refused at its line, with the way out where there is one.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { errorsOf } from './support.ts';

const kernel = (body, rest = '') =>
  `define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {\n${body}\nret void\n}\n${rest}`;

const REFUSALS = [
  ['inline assembly', kernel('call void asm "nop", ""()'), /^2: .*--spirv-ext=\+SPV_INTEL_inline_assembly/],
  ['module assembly', 'module asm "nop"', /module-level inline assembly/],
  ['an indirect call', kernel('call addrspace(1) void %p()'), /^2: .*--spirv-ext=\+SPV_INTEL_function_pointers/],
  ['a run-time alloca', kernel('%a = alloca i32, i32 %n'), /^2: .*--spirv-ext=\+SPV_INTEL_variable_length_array/],
  ['va_arg', kernel('%v = va_arg ptr addrspace(1) %p, i32'), /^2: va_arg .*variadic/],
  ['a variadic import', kernel('call void (...) @f(i32 1)', 'declare void @f(...)'), /^2: .*variadic/],
  ['an indirect branch', kernel('indirectbr ptr addrspace(1) %p, [label %b]\nb:'), /^2: .*no indirect branches/],
  ['an unknown address space', kernel('store i32 1, ptr addrspace(14) null'), /^2: .*no address space 14/],
  ['host IR', 'target triple = "x86_64-pc-linux-gnu"', /'x86_64-pc-linux-gnu'.*--target=spir64/],
  ['a cycle in constant memory', '@a = addrspace(2) constant ptr addrspace(2) @a', /^1: .*leads back/],
  [
    'a kernel that calls itself',
    kernel('call spir_kernel void @k(ptr addrspace(1) %p, i32 %n)'),
    /^2: .* is recursive/,
  ],
];

for (const [name, ir, message] of REFUSALS) {
  test(name, () => {
    const errors = errorsOf(ir);
    assert.equal(errors.length, 1, errors.join('\n'));
    assert.match(errors[0], message);
  });
}

test('all errors are reported together', () => {
  const ir = kernel(
    'invoke void @f() to label %ok unwind label %pad\npad:\n%e = landingpad i32 cleanup\nresume i32 %e\nok:',
    'declare void @f()',
  ).replace(' {', ' personality ptr @f {');
  assert.deepEqual(
    errorsOf(ir).map((error) => error.split(' cannot')[0]),
    ['2: invoke', '4: landingpad', '5: resume'],
  );
});

test('a feature that the target lacks names a target that has it', () => {
  const [error] = errorsOf(kernel('%g = inttoptr i32 %n to ptr addrspace(4)'), {
    target: 'opencl1.2',
  });
  assert.match(error, /^2: .*GenericPointer.*--target opencl2\.0/);
});

test('a call of the wrong type', () => {
  assert.match(errorsOf(kernel('call void @f(i32 1)', 'declare void @f(float)')).at(-1), /^2: .*'f' is declared with/);
});
