// `volute llvm-spirv`, as build scripts and clang's driver call the Khronos translator.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { disassemble, reflect } from '../../src/index.ts';
import { findTool, needs, root, runTool, scratchFolder, volute } from '../support/tools.ts';

const kernel = (body, rest = '') =>
  `target triple = "spir64"\n${rest}\ndefine spir_kernel void @k(ptr addrspace(1) %p) {\n${body}\nret void\n}`;

const translate = (input, ...flags) => volute(['llvm-spirv', '--spirv-tools-dis', ...flags], { input });

test("clang's driver calls it through a link named llvm-spirv", needs('clang-19', 'spirv-val'), () => {
  const cwd = scratchFolder();
  // Debian's clang looks for the name with its own version first.
  for (const name of ['llvm-spirv', 'llvm-spirv-19']) symlinkSync(join(root, 'dist/cli.cjs'), join(cwd, name));
  copyFileSync(join(root, 'examples/saxpy.cl'), join(cwd, 'k.cl'));
  const env = { ...process.env, PATH: `${cwd}${delimiter}${process.env.PATH}` };
  execFileSync(findTool('clang-19'), ['--target=spirv64', '-c', 'k.cl'], { cwd, env });
  const binary = readFileSync(join(cwd, 'k.o'));
  runTool('spirv-val', ['-'], binary);
  assert.equal(reflect(binary).entryPoints[0].name, 'saxpy');
  assert.doesNotMatch(disassemble(binary), /Generator:.*Translator/);
});

test('the output lies beside the input, and -r brings it back', () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'k.ll'), kernel('store i32 7, ptr addrspace(1) %p'));
  assert.equal(volute(['llvm-spirv', 'k.ll'], { cwd }).status, 0);
  assert.match(
    volute(['llvm-spirv', '-r', 'k.spv', '-o=-', '-spirv-target-env=SPV-IR'], { cwd }).stdout,
    /store i32 7/,
  );
});

test('--spirv-ext and --spirv-max-version set the target', () => {
  assert.match(
    translate(kernel('call void asm "nop", ""()'), '-spirv-ext=-all,+SPV_INTEL_inline_assembly').stdout,
    /OpAsmINTEL/,
  );
  const elect = kernel('call i32 @_Z15sub_group_electv()', 'declare i32 @_Z15sub_group_electv()');
  const { status, stderr } = translate(elect, '--spirv-max-version=1.2');
  assert.equal(status, 1);
  assert.match(stderr, /OpGroupNonUniformElect needs .*1\.3/);
});

test('--spirv-allow-unknown-intrinsics imports all of them, or those with a prefix', () => {
  const ir = kernel('call void @llvm.vendor.tick()', 'declare void @llvm.vendor.tick()');
  assert.match(translate(ir, '--spirv-allow-unknown-intrinsics').stdout, /"llvm.vendor.tick" Import/);
  assert.match(
    translate(ir, '--spirv-allow-unknown-intrinsics=llvm.genx.').stderr,
    /llvm.vendor.tick has no equivalent/,
  );
});

test('--version answers, and a flag that is not honoured is refused by name', () => {
  assert.match(volute(['llvm-spirv', '--version']).stdout, /standing in for llvm-spirv/);
  const { status, stderr } = translate(kernel(''), '--spirv-mem2reg');
  assert.equal(status, 2);
  assert.match(stderr, /--spirv-mem2reg/);
});
