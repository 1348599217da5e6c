// What a Kernel module declares and how it is decorated.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assemblyOf, capabilitiesOf } from './support.ts';

const ALL = { extensions: '+all' };

const FILL = `
define spir_kernel void @fill(ptr addrspace(1) %out, i32 %n) {
  %sum = add nsw i32 %n, 0
  store i32 %sum, ptr addrspace(1) %out
  ret void
}`;

test('a plain kernel needs SPIR-V 1.0 and two capabilities', () => {
  const assembly = assemblyOf(FILL);
  assert.match(assembly, /Version: 1\.0/);
  assert.deepEqual(capabilitiesOf(assembly), ['Addresses', 'Kernel']);
  assert.doesNotMatch(assembly, /OpExtension|NoSignedWrap/);
  assert.match(assembly, /OpMemoryModel Physical64 OpenCL/);
  assert.equal(assemblyOf(FILL), assembly);
});

test('the triple chooses the pointer width and the version', () => {
  assert.match(assemblyOf(`${FILL} target triple = "spir"`), /OpMemoryModel Physical32/);
  assert.match(assemblyOf(`${FILL} target triple = "spirv64v1.4"`), /Version: 1\.4.*NoSignedWrap/s);
});

test('pointees come from uses, through stack slots and calls', () => {
  const assembly = assemblyOf(`
    define internal spir_func void @use(ptr addrspace(1) %p) {
      store float 1.0, ptr addrspace(1) %p
      ret void
    }
    define spir_kernel void @k(ptr addrspace(1) %data) {
      %slot = alloca ptr addrspace(1)
      store ptr addrspace(1) %data, ptr %slot
      %again = load ptr addrspace(1), ptr %slot
      %second = getelementptr i8, ptr addrspace(1) %again, i64 4
      call spir_func void @use(ptr addrspace(1) %second)
      ret void
    }`);
  assert.match(assembly, /%data = OpFunctionParameter %_ptr_CrossWorkgroup_float/);
  assert.match(assembly, /%second = OpPtrAccessChain %_ptr_CrossWorkgroup_float %again %ulong_1/);
  assert.doesNotMatch(assembly, /OpBitcast/);
});

test('a pointer that is loaded from itself gets a finite type', () => {
  const assembly = assemblyOf(`
    define spir_func void @chase(ptr %start) {
    entry:
      br label %loop
    loop:
      %p = phi ptr [ %start, %entry ], [ %q, %loop ]
      %q = load ptr, ptr %p
      br label %loop
    }`);
  assert.match(assembly, /%start = OpFunctionParameter %_ptr_Function__ptr_Function_uchar/);
});

test('kernel metadata gives execution modes, names and types', () => {
  const assembly = assemblyOf(`
    define spir_kernel void @k(ptr addrspace(1) noalias readonly %0, i8 signext %1) !reqd_work_group_size !0
        !work_group_size_hint !1 !vec_type_hint !2 !intel_reqd_sub_group_size !3 !kernel_arg_name !4 !kernel_arg_type !5 {
      ret void
    }
    !0 = !{i32 8, i32 4}
    !1 = !{i32 2, i32 2, i32 2}
    !2 = !{<4 x float> poison, i32 0}
    !3 = !{i32 16}
    !4 = !{!"values", !"mode"}
    !5 = !{!"real*", !"char"}`);
  for (const line of [
    'OpExecutionMode %k LocalSize 8 4 1',
    'OpExecutionMode %k LocalSizeHint 2 2 2',
    `OpExecutionMode %k VecTypeHint ${(4 << 16) | 5}`,
    'OpExecutionMode %k SubgroupSize 16',
    'OpString "kernel_arg_type.k.real*,char,"',
    'OpDecorate %values FuncParamAttr NoAlias',
    'OpDecorate %values FuncParamAttr NoWrite',
    'OpDecorate %mode FuncParamAttr Sext',
  ]) {
    assert.ok(assembly.includes(line), line);
  }
});

test('contraction is off only where the IR does not allow it', () => {
  const kernel = (flag) => `
    define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
      %square = fmul ${flag} float %x, %x
      %sum = fadd ${flag} float %square, %x
      store float %sum, ptr addrspace(1) %out
      ret void
    }`;
  assert.match(assemblyOf(kernel('')), /OpExecutionMode %k ContractionOff/);
  assert.doesNotMatch(assemblyOf(kernel('contract')), /ContractionOff/);
  assert.match(assemblyOf(kernel('fast')), /OpDecorate %sum FPFastMathMode NotNaN\|NotInf\|NSZ\|AllowRecip\|Fast/);
  assert.match(assemblyOf(kernel('contract'), ALL), /OpDecorate %sum FPFastMathMode AllowContract/);
});

test('linkage', () => {
  const ir = `
    @imported = external addrspace(1) global i32
    declare spir_func void @unused()
    declare spir_func void @elsewhere()
    define linkonce_odr spir_func void @inline() { ret void }
    define internal spir_func void @hidden() { ret void }
    define spir_func void @exported() {
      call spir_func void @elsewhere()
      ret void
    }`;
  const linkages = (options) =>
    [...assemblyOf(ir, options).matchAll(/LinkageAttributes "(\w+)" (\w+)/g)].map(
      ([, name, kind]) => `${name} ${kind}`,
    );
  assert.deepEqual(linkages({}), ['imported Import', 'elsewhere Import', 'inline Export', 'exported Export']);
  assert.ok(linkages(ALL).includes('inline LinkOnceODR'));
});

test('a loop pragma becomes a loop control, and raises the version only of a named target', () => {
  const ir = `
    define spir_kernel void @k(i32 %n) {
    entry:
      br label %header
    header:
      %i = phi i32 [ 0, %entry ], [ %next, %latch ]
      %more = icmp ult i32 %i, %n
      br i1 %more, label %latch, label %exit
    latch:
      %next = add i32 %i, 1
      br label %header, !llvm.loop !0
    exit:
      ret void
    }
    !0 = distinct !{!0, !1}
    !1 = !{!"llvm.loop.unroll.count", i32 4}`;
  assert.match(assemblyOf(ir), /Version: 1\.0.*OpLoopMerge %exit %latch Unroll\n/s);
  assert.match(assemblyOf(ir, { target: 'spv1.4' }), /OpLoopMerge %exit %latch PartialCount 4/);
});

test('a private table that is only read needs no generic pointers', () => {
  const assembly = assemblyOf(
    `@table = private constant [2 x i32] [i32 4, i32 9]
    define spir_func i32 @look(i32 %index) {
      %at = getelementptr [2 x i32], ptr @table, i32 0, i32 %index
      %value = load i32, ptr %at
      ret i32 %value
    }`,
    { target: 'opencl1.2' },
  );
  assert.match(assembly, /%table = OpVariable \S+ UniformConstant/);
});

test('an atomic on a global in address space 0 stays atomic', () => {
  const assembly = assemblyOf(`@count = global i32 0
    define spir_func void @bump(ptr %p) {
      atomicrmw add ptr %p, i32 1 monotonic
      ret void
    }
    define spir_kernel void @k() {
      call spir_func void @bump(ptr @count)
      store atomic i32 0, ptr @count release, align 4
      ret void
    }`);
  assert.match(assembly, /OpAtomicStore.*OpAtomicIAdd/s);
});

test('global constructors run from one kernel, in order of priority', () => {
  const assembly = assemblyOf(`
    @llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
      { i32, ptr, ptr } { i32 200, ptr @late, ptr null }, { i32, ptr, ptr } { i32 100, ptr @early, ptr null }]
    define internal spir_func void @late() { ret void }
    define internal spir_func void @early() { ret void }`);
  assert.match(assembly, /OpEntryPoint Kernel \S+ "volute.initialize"/);
  assert.match(assembly, /OpFunctionCall %void %early\n.*OpFunctionCall %void %late/);
});

test('a select of images becomes a branch', () => {
  const image = 'target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)';
  const assembly = assemblyOf(`
    define spir_func ${image} @pick(i1 %first, ${image} %a, ${image} %b) {
      %image = select i1 %first, ${image} %a, ${image} %b
      ret ${image} %image
    }`);
  assert.match(assembly, /OpPhi \S+ %a \S+ %b/);
});

test('function pointers, recursion and variable-length arrays, where they are allowed', () => {
  const assembly = assemblyOf(
    `@handler = addrspace(1) global ptr @again
    define spir_func void @again(i32 %n) {
      %array = alloca i32, i32 %n
      call spir_func void @again(i32 %n)
      ret void
    }
    define spir_kernel void @k() {
      %callee = load ptr, ptr addrspace(1) @handler
      call spir_func void %callee(i32 3)
      ret void
    }`,
    ALL,
  );
  assert.match(assembly, /OpConstantFunctionPointerINTEL \S+ %again/);
  assert.match(assembly, /OpFunctionPointerCallINTEL %void \S+ %uint_3/);
  assert.match(assembly, /%array = OpVariableLengthArrayINTEL %_ptr_Function_uint %n/);
});

test('annotations and cache controls become decorations', () => {
  const assembly = assemblyOf(
    `@note = private addrspace(1) constant [4 x i8] c"hot\\00", section "llvm.metadata"
    @banks = private addrspace(1) constant [9 x i8] c"{5827:4}\\00", section "llvm.metadata"
    declare void @llvm.var.annotation.p0.p1(ptr, ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1))
    declare spir_func void @fetch(ptr addrspace(1))
    define spir_kernel void @k(ptr addrspace(1) %p) {
      %v = alloca i32
      call void @llvm.var.annotation.p0.p1(ptr %v, ptr addrspace(1) @note, ptr addrspace(1) null, i32 1, ptr addrspace(1) null)
      call void @llvm.var.annotation.p0.p1(ptr %v, ptr addrspace(1) @banks, ptr addrspace(1) null, i32 1, ptr addrspace(1) null)
      call spir_func void @fetch(ptr addrspace(1) %p), !spirv.DecorationCacheControlINTEL !{!0}
      ret void
    }
    !0 = !{i32 6442, i32 1, i32 0, i32 0}`,
    ALL,
  );
  assert.match(assembly, /OpDecorate %v UserSemantic "hot"/);
  assert.match(assembly, /OpDecorate %v Numbanks\w+ 4/);
  assert.match(assembly, /CacheControlLoadINTEL 1 UncachedINTEL/);
  assert.doesNotMatch(assembly, /%note/);
});

test('debug info gives the file and the lines', () => {
  const assembly = assemblyOf(`
    define spir_kernel void @k() !dbg !2 {
      ret void, !dbg !3
    }
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!4}
    !0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1)
    !1 = !DIFile(filename: "k.cl", directory: "")
    !2 = distinct !DISubprogram(name: "k", file: !1, line: 3, unit: !0)
    !3 = !DILocation(line: 4, column: 2, scope: !2)
    !4 = !{i32 2, !"Debug Info Version", i32 3}`);
  assert.match(assembly, /(%\w+) = OpString "k.cl".*OpSource OpenCL_CPP 100000 \1.*OpLine \1 4 2/s);
});
