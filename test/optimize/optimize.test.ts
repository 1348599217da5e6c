import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkModule } from '../../src/api/pipeline.ts';
import { printFunction, printModule } from '../../src/front/llvm/print/module.ts';
import { readModule } from '../../src/front/llvm/read.ts';
import { CallingConvention } from '../../src/ir/opcode.ts';
import { Inliner } from '../../src/passes/optimize/inline.ts';
import { promoteAllocas } from '../../src/passes/optimize/promote.ts';
import { simplify } from '../../src/passes/optimize/simplify.ts';
import { removeUnusedGlobals } from '../../src/passes/optimize/unused-globals.ts';
import { Random } from '../support/random.ts';
import { needs, runTool } from '../support/tools.ts';
import { memoryPrograms } from './memory-programs.ts';

const read = (text) => checkModule(readModule(text, 'in'));

function inlineAll(module) {
  const inliner = new Inliner(module, () => true);
  const staying = module.definitions.flatMap((fn) => (fn.isKernel ? [fn, ...inliner.inlineInto(fn)] : []));
  if (module.problems.length === 0)
    module.functions = module.functions.filter((fn) => fn.isDeclaration || staying.includes(fn));
}

function optimize(module) {
  inlineAll(module);
  for (const pass of [promoteAllocas, simplify]) {
    checkModule(module);
    for (const fn of module.definitions) pass(module, fn);
  }
  return checkModule(module);
}

/** The instructions and labels that are left of a kernel's body. */
function optimized(body, rest = '') {
  const module = optimize(read(`define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {\n${body}\n}\n${rest}`));
  const lines = printFunction(module, module.functions[0]).split('\n').slice(2, -1);
  return lines.map((line) => line.trim().replace(/, align \d+/, '')).filter(Boolean);
}

test('random memory programs print the same after the passes', needs('lli-22'), () => {
  const run = (text) => runTool('lli-22', ['-O0'], text).toString();
  for (let seed = 0; seed < Number(process.env.ROUNDS ?? 3); seed++) {
    const text = memoryPrograms(new Random(seed), 25);
    const module = read(text);
    const main = module.functions.find(({ name }) => name === 'main');
    main.callingConvention = CallingConvention.SpirKernel;
    inlineAll(module);
    main.callingConvention = CallingConvention.C;
    promoteAllocas(module, main);
    simplify(module, main);
    const result = printModule(checkModule(module));
    assert.equal(run(result), run(text), `seed ${seed}`);
    assert.ok(result.split('alloca').length < text.split('alloca').length / 10, `seed ${seed}`);
  }
});

test('a pointer keeps its type through allocas, casts and copies', () => {
  const body = `
    %from = alloca [16 x i8]
    %to = alloca [16 x i8]
    %holder = alloca ptr addrspace(4)
    %generic = addrspacecast ptr %from to ptr addrspace(4)
    store ptr addrspace(4) %generic, ptr %holder
    %again = load ptr addrspace(4), ptr %holder
    %field = getelementptr i8, ptr addrspace(4) %again, i64 8
    store ptr addrspace(1) %out, ptr addrspace(4) %field
    call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
    %copied = getelementptr i8, ptr %to, i64 8
    %pointer = load ptr addrspace(1), ptr %copied
    store i32 %n, ptr addrspace(1) %pointer
    ret void`;
  assert.deepEqual(optimized(body), ['store i32 %n, ptr addrspace(1) %out', 'ret void']);
});

test('an alloca stays if it is indexed at run time, volatile or passed on', () => {
  const uses = [
    '%e = getelementptr i32, ptr %a, i32 %n\nstore i32 1, ptr %e',
    'store volatile i32 1, ptr %a',
    'call void @g(ptr %a)',
  ];
  for (const use of uses) {
    assert.match(optimized(`%a = alloca [4 x i32]\n${use}\nret void`, 'declare void @g(ptr)')[0], /alloca/);
  }
});

test('a loop keeps its metadata, and loses its dead phis', () => {
  const body = `entry:
    br label %head
    head:
    %dead = phi i32 [ 0, %entry ], [ %more, %latch ]
    %more = add i32 %dead, 1
    %flag = load volatile i1, ptr addrspace(1) %out
    br i1 true, label %latch, label %exit
    latch:
    br i1 %flag, label %head, label %exit, !llvm.loop !0
    exit:
    ret void`;
  assert.deepEqual(optimized(body, '!0 = distinct !{!0}'), [
    'br label %head',
    'head:',
    '%flag = load volatile i1, ptr addrspace(1) %out',
    'br i1 %flag, label %head, label %exit, !llvm.loop !0',
    'exit:',
    'ret void',
  ]);
});

test('only a constant that nothing can replace is folded into its loads', () => {
  const body = '%v = load i32, ptr addrspace(2) @c\nstore i32 %v, ptr addrspace(1) %out\nret void';
  assert.match(optimized(body, '@c = addrspace(2) constant i32 7')[0], /store i32 7/);
  for (const kind of [
    'weak addrspace(2) constant',
    'addrspace(2) externally_initialized constant',
    'addrspace(2) global',
  ]) {
    assert.match(optimized(body, `@c = ${kind} i32 7`)[0], /load/);
  }
});

function callChain(depth, callsEach) {
  const link = (level) => `define void @f${level}() {\n${`call void @f${level + 1}()\n`.repeat(callsEach)}ret void\n}`;
  const links = Array.from({ length: depth }, (_, level) => link(level));
  return `${links.join('\n')}\ndefine void @f${depth}() {\nfence acquire\nret void\n}`;
}

test('calls of any depth are inlined', () => {
  assert.deepEqual(optimized('call void @f0()\nret void', callChain(10_000, 1)), ['fence acquire', 'ret void']);
});

test('recursion and explosive growth are refused at once', () => {
  assert.throws(() => optimized('call void @f0()\nret void', callChain(60, 2)), /more than \d+ instructions/);
  const cycle = 'define void @f() {\ncall void @f()\nret void\n}';
  assert.throws(() => optimized('call void @f()\nret void', cycle), /in:\d+:1: error: the call of 'f' is recursive/);
  assert.deepEqual(optimized('ret void', cycle), ['ret void']);
});

test('a global stays if an exported one needs it', () => {
  const module = read(`
    @exported = global ptr getelementptr (i8, ptr @needed, i64 1)
    @needed = internal global i16 0
    @cycle = internal global ptr @cycle
    declare void @unused()`);
  removeUnusedGlobals(module);
  assert.deepEqual(
    [...module.variables, ...module.functions].map(({ name }) => name),
    ['exported', 'needed'],
  );
});
