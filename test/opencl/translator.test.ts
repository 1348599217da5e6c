// `volute llvm-spirv`, as build scripts and clang's driver call the Khronos translator.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { assemble, compile, disassemble, reflect } from '../../src/index.ts';
import { environmentFor } from '../support/drivers.ts';
import { findTool, needs, root, runTool, scratchFolder, volute } from '../support/tools.ts';

const kernel = (body, rest = '') =>
  `target triple = "spir64"\n${rest}\ndefine spir_kernel void @k(ptr addrspace(1) %p) {\n${body}\nret void\n}`;

const translate = (input, ...flags) => volute(['llvm-spirv', '--spirv-tools-dis', ...flags], { input });

const bytesOf = (input, ...flags) =>
  volute(['llvm-spirv', ...flags], { input: Buffer.from(input), encoding: 'buffer' }).stdout;

const link = join(scratchFolder(), 'llvm-spirv');
symlinkSync(join(root, 'dist/cli.cjs'), link);

const translateBack = (binary, ...flags) =>
  runTool('llvm-dis-19', [], execFileSync(link, ['-r', ...flags], { input: binary })).toString();

/** The translator reads no SPIR-V from a pipe. */
function withKhronos(binary, ...flags) {
  const path = join(scratchFolder(), 'k.spv');
  writeFileSync(path, binary);
  return runTool('llvm-spirv-19', [path, ...flags]);
}

/** Stores a float, a bool and a long that are spec constants. */
const SPECIALIZED = assemble(`; Version: 1.2
  OpCapability Addresses
  OpCapability Kernel
  OpCapability Int64
  OpMemoryModel Physical64 OpenCL
  OpEntryPoint Kernel %k "k"
  OpDecorate %scale SpecId 1
  OpDecorate %flag SpecId 2
  OpDecorate %count SpecId 3
  %void = OpTypeVoid
  %bool = OpTypeBool
  %long = OpTypeInt 64 0
  %float = OpTypeFloat 32
  %pointer = OpTypePointer CrossWorkgroup %float
  %signature = OpTypeFunction %void %pointer
  %scale = OpSpecConstant %float 1
  %flag = OpSpecConstantFalse %bool
  %count = OpSpecConstant %long 0
  %k = OpFunction %void None %signature
  %out = OpFunctionParameter %pointer
  %entry = OpLabel
  %counted = OpConvertSToF %float %count
  %scaled = OpFMul %float %counted %scale
  %chosen = OpSelect %float %flag %scaled %scale
  OpStore %out %chosen
  OpReturn
  OpFunctionEnd`);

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

test('the output lies beside the input, and -r brings it back as bitcode', needs('llvm-dis-19'), () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'k.ll'), kernel('store i32 7, ptr addrspace(1) %p'));
  assert.equal(volute(['llvm-spirv', 'k.ll'], { cwd }).status, 0);
  execFileSync(link, ['-r', 'k.spv', '-spirv-target-env=SPV-IR'], { cwd });
  assert.equal(volute(['llvm-spirv', '-r', 'k.spv', '-o', 'named.bc'], { cwd }).status, 0);
  for (const name of ['k.bc', 'named.bc'])
    assert.match(runTool('llvm-dis-19', [], readFileSync(join(cwd, name))).toString(), /store i32 7/);
});

test('without the link, -r writes text unless the name says bitcode', () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'k.spv'), bytesOf(kernel('store i32 7, ptr addrspace(1) %p')));
  assert.match(volute(['llvm-spirv', '-r', 'k.spv', '-o=-'], { cwd }).stdout, /store i32 7/);
  assert.equal(volute(['llvm-spirv', '-r', 'k.spv'], { cwd }).status, 0);
  assert.match(readFileSync(join(cwd, 'k.ll'), 'utf8'), /store i32 7/);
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

test(
  '+all gives a module that the translator reads, and takes the instructions of extensions',
  needs('llvm-spirv-19'),
  () => {
    const body = `%odd = load i17, ptr addrspace(1) %p\n%word = zext i17 %odd to i32
    %turned = call i32 @llvm.bitreverse.i32(i32 %word)\n%zeros = call i32 @llvm.cttz.i32(i32 %turned, i1 false)
    %x = uitofp i32 %zeros to float\n%y = fneg fast float %x\nstore float %y, ptr addrspace(1) %p`;
    const ir = kernel(body, 'declare i32 @llvm.bitreverse.i32(i32)\ndeclare i32 @llvm.cttz.i32(i32, i1)');
    const binary = bytesOf(ir, '--spirv-max-version=1.1', '--spirv-ext=+all');
    withKhronos(binary, '-r');
    assert.match(disassemble(binary), /OpTypeInt 17 .*OpBitReverse.* ctz /s);
  },
);

test('an extension brings what its instructions need', () => {
  const add = kernel('atomicrmw fadd ptr addrspace(1) %p, half 1.0 monotonic');
  assert.match(translate(add, '--spirv-ext=+SPV_EXT_shader_atomic_float16_add').stdout, /OpAtomicFAddEXT %half/);
  const nibble = kernel('%x = load i4, ptr addrspace(1) %p\nstore i4 %x, ptr addrspace(1) %p');
  assert.match(translate(nibble, '--spirv-ext=+SPV_INTEL_int4').stdout, /Int4TypeINTEL/);
});

test('a cache control that annotates an argument is kept', () => {
  const call =
    'call ptr addrspace(1) @llvm.ptr.annotation.p1.p1(ptr addrspace(1) %p, ptr addrspace(1) @text, ptr addrspace(1) null, i32 0, ptr addrspace(1) null)';
  const rest = `@text = private addrspace(1) constant [11 x i8] c"{6442:0,1}\\00", section "llvm.metadata"
    declare ptr addrspace(1) @llvm.ptr.annotation.p1.p1(ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1))`;
  const { stdout } = translate(
    kernel(`%q = ${call}\nload i32, ptr addrspace(1) %q`, rest),
    '--spirv-ext=+SPV_INTEL_cache_controls',
  );
  assert.match(stdout, /OpDecorate %p CacheControlLoadINTEL 0 CachedINTEL/);
});

test("SYCL's primary sub-group size is left to the driver", () => {
  const ir = `${kernel('').replace(' {', ' !intel_reqd_sub_group_size !0 {')}\n!0 = !{i32 -1}`;
  assert.match(translate(ir).stdout, /SubgroupSize 4294967295/);
  assert.equal(compile(ir, { target: 'vulkan1.3' }).reflection.entryPoints[0].subGroupSize, undefined);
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
  const { status, stderr } = translate(kernel(''), '--spirv-print-report');
  assert.equal(status, 2);
  assert.match(stderr, /--spirv-print-report/);
});

test('PoCL calls it to read a module', needs('pocl-opencl'), () => {
  const cwd = scratchFolder();
  const command = `"${process.execPath}" "${join(root, 'dist/cli.cjs')}" llvm-spirv "$@"`;
  writeFileSync(join(cwd, 'translator'), `#!/bin/sh\necho "$@" >> "${cwd}/calls"\nexec ${command}\n`, { mode: 0o755 });
  writeFileSync(join(cwd, 'k.spv'), SPECIALIZED);
  const env = { ...environmentFor('pocl'), POCL_PATH_LLVM_SPIRV: join(cwd, 'translator'), POCL_CACHE_DIR: cwd };
  const values = ['--spec', '1=1.5', '--spec', '2=1', '--spec', '3=-4'];
  const { stdout, stderr } = volute(['run', 'k.spv', '--global', '1', '--arg', 'f32[1]', '--json', ...values], {
    cwd,
    env,
  });
  assert.equal(stdout, '{"args":[[-6]]}\n', stderr);
  assert.match(readFileSync(join(cwd, 'calls'), 'utf8'), /--spec-const-info.* -r /s);
});

test('spec constants are listed and set as by the translator', needs('llvm-spirv-19', 'llvm-dis-19'), () => {
  assert.deepEqual(bytesOf(SPECIALIZED, '--spec-const-info'), withKhronos(SPECIALIZED, '--spec-const-info'));
  assert.match(translateBack(SPECIALIZED, '-spec-const', '1:f32:9 2:i1:1 1:f32:0x40200000'), /select i1 true, .*2\.5/);
  const { status, stderr } = volute(['llvm-spirv', '-r', '--spec-const=3:i32:1'], { input: SPECIALIZED });
  assert.deepEqual([status, /spec constant 3 has the type i64/.test(stderr)], [1, true]);
});

test(
  'attributes and metadata go to the translator and back',
  needs('llvm-spirv-19', 'llvm-dis-19', 'spirv-val'),
  () => {
    const ir = `${kernel('').replace(' {', ' convergent "target-cpu"="gfx" !mark !0 {')}\n!0 = !{!"s", i32 5}`;
    const binary = bytesOf(ir, '--spirv-preserve-auxdata=true', '--spirv-lower-const-expr', '--spirv-max-version=1.1');
    runTool('spirv-val', ['-'], binary);
    const theirs = withKhronos(binary, '-r', '--spirv-preserve-auxdata', '-o', '-');
    for (const text of [
      runTool('llvm-dis-19', [], theirs).toString(),
      translateBack(binary, '--spirv-preserve-auxdata'),
    ])
      assert.match(text, /!mark .*convergent.*"target-cpu"="gfx".*!\{!"s", i32 5\}/s);
  },
);

test('--spirv-fp-contract and --spirv-mem2reg change the code', () => {
  const arithmetic = (flag) =>
    kernel(`%slot = alloca float\n%x = load float, ptr addrspace(1) %p\n%y = fmul ${flag} float %x, %x
      store float %y, ptr %slot\n%z = load float, ptr %slot\n%sum = fadd ${flag} float %z, %x\nstore float %sum, ptr addrspace(1) %p`);
  assert.match(translate(arithmetic('contract'), '--spirv-fp-contract=off').stdout, /ContractionOff.*OpVariable/s);
  const { stdout } = translate(arithmetic(''), '--spirv-fp-contract=fast', '-spirv-mem2reg');
  assert.deepEqual(stdout.match(/ContractionOff|OpVariable|OpFAdd/g), ['OpFAdd']);
});

test("the translator's own text is what it writes", needs('llvm-spirv-19'), () => {
  const body = '%x = call float @_Z3sinf(float 2.0)\nstore float %x, ptr addrspace(1) %p';
  const binary = bytesOf(kernel(body, '@"a\\22b" = addrspace(1) global i64 -2\ndeclare float @_Z3sinf(float)'));
  // The translator rewrites the header, reorders the module, and drops a kernel's OpName.
  const isKept = (line, index) => index > 0 && !/^$|Name \d+ "k"/.test(line);
  const lines = (text) => text.toString().split('\n').filter(isKept).sort();
  assert.deepEqual(lines(bytesOf(binary, '-to-text')), lines(withKhronos(binary, '-to-text', '-o', '-')));
});

test('-r refuses what --spirv-ext and --spirv-max-version forbid', () => {
  const { binary } = compile(kernel('call void asm "nop", ""()'), { extensions: '+SPV_INTEL_inline_assembly' });
  const errorOf = (input, flag) => volute(['llvm-spirv', '-r', flag], { input }).stderr;
  assert.equal(errorOf(binary, '--spirv-ext=+SPV_INTEL_joint_matrix,-SPV_INTEL_fast_composite'), '');
  assert.match(errorOf(binary, '--spirv-ext=-all'), /uses SPV_INTEL_inline_assembly, which --spirv-ext forbids/);
  assert.match(errorOf(SPECIALIZED, '--spirv-max-version=1.1'), /is SPIR-V 1\.2/);
});

test('-r writes built-in variables as globals, and empty argument names, when asked', needs('llvm-dis-19'), () => {
  const ir = kernel(
    '%i = call i64 @_Z13get_global_idj(i32 0)\nstore i64 %i, ptr addrspace(1) %p',
    'declare i64 @_Z13get_global_idj(i32)',
  );
  const flags = ['--spirv-target-env=SPV-IR', '--spirv-builtin-format=global', '--spirv-gen-kernel-arg-name-md'];
  const text = translateBack(compile(ir.replaceAll('%p', '%0')).binary, ...flags);
  assert.match(text, /!kernel_arg_name .*load <3 x i64>, ptr addrspace\(7\) @__spirv_BuiltInGlobalInvocationId/s);
});

test('a file that is named as an output is translated in place, and one named as IR is not', () => {
  const cwd = scratchFolder();
  for (const name of ['k.out', 'k.ll']) writeFileSync(join(cwd, name), kernel(''));
  assert.deepEqual(
    ['k.out', 'k.ll'].map((name) => volute(['llvm-spirv', name, '-o', name], { cwd }).status),
    [0, 2],
  );
  assert.equal(reflect(readFileSync(join(cwd, 'k.out'))).entryPoints[0].name, 'k');
});
