import assert from 'node:assert/strict';
import { test } from 'node:test';
import { verifyModule } from '../../src/analysis/verify/index.ts';
import { readModule } from '../../src/front/llvm/read.ts';
import { needs, runTool } from '../support/tools.ts';

const inBody = (lines) =>
  `%opaque = type opaque\ndefine void @f(i32 %a, float %x, ptr %p, <2 x i32> %v, i1 %c) {\nentry:\n${lines}\nret void\n}`;
const afterDiamond = (lines) =>
  inBody(`br i1 %c, label %l, label %j\nl:\n%y = add i32 %a, 1\nbr label %j\nj:\n${lines}`);

const INVALID = [
  [inBody('%r = add float %x, %x'), /needs integers/],
  [inBody('%r = fneg i32 %a'), /needs floats/],
  [inBody('%r = icmp eq float %x, %x'), /icmp needs/],
  [inBody('%r = zext i32 %a to i16'), /wider/],
  [inBody('%r = sitofp float %x to float'), /from an integer to a float/],
  [inBody('%r = trunc <2 x i32> %v to i8'), /number of lanes/],
  [inBody('%r = bitcast i32 %a to double'), /same size/],
  [inBody('%r = bitcast ptr %p to i64'), /cannot change a pointer/],
  [inBody('%r = select i32 %a, i32 1, i32 2'), /condition/],
  [inBody('%r = select i1 %c, i32 1, float %x'), /one type/],
  [inBody('%r = insertelement <2 x i32> %v, float %x, i32 0'), /lanes/],
  [inBody('%r = shufflevector <2 x i32> %v, <2 x i32> %v, <1 x i32> <i32 4>'), /mask/],
  [inBody('%r = insertvalue { i8 } undef, i32 %a, 0'), /member's type/],
  [inBody('%r = getelementptr { i8 }, ptr %p, i32 0, i32 %a'), /must be a constant/],
  [inBody('%r = getelementptr { i8 }, ptr %p, i32 0, i32 1'), /no member 1/],
  [inBody('%r = getelementptr i8, ptr %p, i32 0, i32 0'), /more indices/],
  [inBody('%r = alloca %opaque'), /size/],
  [inBody('store i32 %a, i32 %a'), /must be a pointer/],
  [inBody('%r = load atomic i32, ptr %p release, align 4'), /cannot release/],
  [inBody('%r = atomicrmw fadd ptr %p, i32 1 monotonic'), /needs a float/],
  [inBody('call void (i32) @f()'), /0 arguments/],
  [inBody('store i16 trunc (i8 1 to i16), ptr %p'), /narrower/],
  [inBody('ret i32 0\nnext:'), /result type/],
  [inBody('br label %entry\nnext:'), /entry block/],
  [inBody('switch i32 %a, label %n [ i32 1, label %n i32 1, label %n ]\nn:'), /same value/],
  [inBody('%r = add i32 %r, 1'), /every path/],
  [afterDiamond('%r = add i32 %y, 1'), /'%y' is not defined on every path/],
  [afterDiamond('%r = phi i32 [ %y, %entry ], [ %y, %l ]'), /every path/],
  [afterDiamond('%r = phi i32 [ 0, %entry ]'), /lacks a value/],
  [afterDiamond('%r = phi i32 [ 0, %entry ], [ 0, %l ], [ 0, %j ]'), /not a predecessor/],
  [afterDiamond('%q = add i32 %a, 1\n%r = phi i32 [ 0, %entry ], [ 0, %l ]'), /come first/],
  ['@a = alias i8, ptr @b\n@b = alias i8, ptr @a', /cycle/],
  ['declare void @llvm.trap()\n@p = global ptr @llvm.trap', /only be called/],
  ['declare void @f(i32 byval(i32))', /only a pointer/],
  ['define spir_kernel i32 @f() {\nret i32 0\n}', /kernel cannot return/],
];

function problemsOf(text) {
  const module = readModule(text, 'in');
  verifyModule(module);
  return module.problems;
}

for (const [text, message] of INVALID) {
  test(`the verifier finds: ${message.source}`, () => {
    assert.match(problemsOf(text)[0]?.message ?? 'nothing', message);
  });
}

test('LLVM refuses all of those too', needs('llvm-as-22'), () => {
  for (const [text] of INVALID) assert.throws(() => runTool('llvm-as-22', ['-o', '-'], text), undefined, text);
});

test('all faults are reported, each at its instruction', () => {
  const problems = problemsOf(inBody('%r = add float %x, %x\n%s = fadd i32 %a, %a'));
  assert.deepEqual(
    problems.map(({ instruction }) => instruction.name),
    ['r', 's'],
  );
});

test('code that cannot be reached is free of dominance', () => {
  assert.deepEqual(problemsOf(inBody('ret void\ndead:\n%r = add i32 %r, 1')), []);
});

test('a value too large to take apart is refused', () => {
  assert.match(problemsOf(inBody('store [99999999 x i8] zeroinitializer, ptr %p'))[0].message, /at most \d+ parts/);
});
