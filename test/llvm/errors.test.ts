import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { readModule } from '../../src/front/llvm/read.ts';
import { VoluteError } from '../../src/support/diagnostic.ts';
import { needs, runTool } from '../support/tools.ts';

function refusal(input) {
  try {
    readModule(input, 'in.ll');
  } catch (error) {
    if (error instanceof VoluteError) return error.diagnostics[0];
    throw error;
  }
  return assert.fail('the input was accepted');
}

const inBody = (line) => `define void @f(i32 %a, ptr %p) {\n${line}\n ret void\n}`;

// `¦` marks the place of the error.
const FAULTS = [
  [inBody('¦stor i32 0, ptr %p'), /unknown instruction 'stor'; did you mean 'store'/],
  [inBody('call void @f(i32 0, ptr %p)\n¦stor i32 0, ptr %p'), /unknown instruction/],
  [inBody('%x = add i32 ¦%b, 1'), /undefined value '%b'/],
  [inBody('%x = add i64 ¦%a, 1'), /'%a' has type i32, but is used as i64/],
  [inBody('%x = add i32 %a, ¦1.0'), /expected a value of type i32/],
  [inBody('¦%a = add i32 1, 1'), /'%a' is defined twice/],
  [inBody('¦%0 = add i32 1, 1'), /must be numbered 1/],
  [inBody('¦%x = store i32 0, ptr %p'), /cannot have a name/],
  [inBody('br label ¦%nowhere'), /undefined label '%nowhere'/],
  [inBody('%x = load i32, ptr %p, align ¦3'), /power of two/],
  [inBody('%x = load ¦%missing, ptr %p'), /undefined type '%missing'/],
  [inBody('%x = load <¦vscale x 2 x i32>, ptr %p'), /scalable/],
  [inBody('¦%x = extractvalue { i32 } undef, 1'), /outside the struct/],
  [inBody('call void ¦@g()'), /undefined value '@g'/],
  [inBody('store i32 0, ptr %p, !nontemporal ¦!4'), /undefined metadata '!4'/],
  [inBody('%x = add i32 1, 1\n¦next:'), /must end in a terminator/],
  ['define void @f() ¦{\n ret void', /never closed/],
  ['¦@é = global i32 0', /a name must follow/],
  ['@"é" = global [1 x i32] [i32 1, ¦i32 2]', /too many elements/],
  ['@x = global i32 0\n¦@x = global i32 0', /defined twice/],
  ['@x = global i32 0 ¦junk', /expected a definition or a declaration/],
  ['¦kernel void f() {}', /expected LLVM IR/],
  ['¦%t = type { i32, [2 x %t] }', /cannot contain itself/],
  ['@x = global ¦i99999999 0', /from 1 to \d+ bits/],
  ['@x = global ¦<99999999 x i8> undef', /from 1 to \d+ lanes/],
];

for (const [marked, message] of FAULTS) {
  test(`text is refused at the right place: ${message.source}`, () => {
    const before = marked.slice(0, marked.indexOf('¦')).split('\n');
    const diagnostic = refusal(marked.replace('¦', ''));
    assert.match(diagnostic.message, message);
    assert.deepEqual([diagnostic.line, diagnostic.column], [before.length, before.at(-1).length + 1]);
  });
}

test('depth never overflows the stack', () => {
  const depth = 20_000;
  const chain = (link) => Array.from({ length: depth }, (_, index) => link(index, index + 1)).join('\n');
  const nested = [
    `@x = external global ${'[1 x '.repeat(depth)}i8${']'.repeat(depth)}`,
    `@x = external global ${'{'.repeat(depth)}${'}'.repeat(depth)}`,
    `@x = global i8 ${'add (i8 1, i8 '.repeat(depth)}1${')'.repeat(depth)}`,
    `@x = global i8 ${'bitcast (i8 '.repeat(depth)}1${' to i8)'.repeat(depth)}`,
    `!a = !{${'!{'.repeat(depth)}${'}'.repeat(depth)}}`,
    `${chain((a, b) => `%t${a} = type { %t${b} }`)}\n%t${depth} = type {}`,
    `@x = global i8 0, !dbg !0\n!0 = !DIGlobalVariableExpression(var: !0)`,
  ];
  for (const text of nested) assert.match(refusal(text).message, /nested more than/);
  const list = readModule(`!a = !{!0}\n${chain((a, b) => `!${a} = !{!${b}}`)}\n!${depth} = !{}`, 'in');
  assert.equal(list.namedMetadata.get('a')[0].operands.length, 1);
});

test('the wrong kind of file is named', () => {
  const kinds = [
    ['', /empty/],
    [' \r\n', /empty/],
    [Buffer.from('\ufeffdefine', 'utf16le'), /UTF-16/],
    [Buffer.from('define', 'utf16le').swap16(), /UTF-16/],
    [Buffer.from('7f454c460201', 'hex'), /ELF/],
    [Buffer.from('cffaedfe0700', 'hex'), /Mach-O/],
    [Buffer.from('648607000000', 'hex'), /COFF/],
    [Buffer.from('0302230700000100', 'hex'), /SPIR-V/],
    ['!<arch>\n', /archive/],
    ['__CLANG_OFFLOAD_BUNDLE__\x02', /offload bundle/],
  ];
  for (const [input, message] of kinds) assert.match(refusal(input).message, message);
});

test('bitcode that is cut anywhere is refused with a place', needs('llvm-as-22'), () => {
  const bitcode = runTool('llvm-as-22', ['-o', '-'], readFileSync(new URL('inputs/kernels.ll', import.meta.url)));
  for (let length = 4; length < bitcode.length - 4; length += 13) {
    assert.ok(refusal(bitcode.subarray(0, length)).byteOffset <= length);
  }
});
