import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { needs, runTool, scratchFolder } from '../support/tools.ts';
import { assemblyOf, withTriple } from './support.ts';

const OPTIONS = { extensions: '+SPV_INTEL_inline_assembly' };

const kernel = (more) => `
define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  call void asm sideeffect "", "~{memory}"()
  %a = call i32 asm "add $0, $1, 1", "=r,r"(i32 %n)
  %b = call i32 asm "add $0, $1, 1", "=r,r"(i32 %a)
  %c = call i32 asm sideeffect "add $0, $1, 1", "=r,r"(i32 %b)
  %pair = call { i32, float } asm "split $0, $1, $2", "=r,=f,r"(i32 %c)
  %d = extractvalue { i32, float } %pair, 0
  store i32 %d, ptr addrspace(1) %p
  ${more}
  ret void
}`;

test('equal assembly is shared, and side effects set it apart', () => {
  const assembly = assemblyOf(kernel('call void asm "clear $0", "=*m"(ptr addrspace(1) elementtype(i32) %p)'), OPTIONS);
  const count = (pattern) => assembly.match(pattern).length;
  assert.match(assembly, /OpCapability AsmINTEL.*OpExtension "SPV_INTEL_inline_assembly"/s);
  assert.equal(count(/OpAsmTargetINTEL "spir64-unknown-unknown"/g), 1);
  assert.equal(count(/OpAsmINTEL/g), 5);
  assert.equal(count(/OpAsmCallINTEL/g), 6);
  assert.equal(count(/SideEffectsINTEL/g), 2);
  assert.match(assembly, /OpAsmCallINTEL %void \S+ %p\n/);
});

test('the Khronos translator reads it back', needs('llvm-spirv-19', 'llvm-dis-22'), () => {
  const [input, output] = ['k.spv', 'k.bc'].map((name) => join(scratchFolder(), name));
  writeFileSync(input, compile(withTriple(kernel('')), OPTIONS).binary);
  runTool('llvm-spirv-19', ['-r', input, '-o', output]);
  const assemblyIn = (ir) => ir.match(/asm (sideeffect )?".*?", ".*?"/g);
  assert.deepEqual(assemblyIn(String(runTool('llvm-dis-22', [], readFileSync(output)))), assemblyIn(kernel('')));
});
