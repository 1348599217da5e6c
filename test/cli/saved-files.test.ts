// Files as people save them, and files of the wrong kind.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assemble, disassemble } from '../../dist/index.js';
import { disassembleToMlir } from '../../dist/mlir.js';
import { example, folderWith } from '../support/project.ts';
import { needs, runTool, volute } from '../support/tools.ts';
import { assertEnds, SAXPY, SAXPY_BINARY } from './support.ts';

const SAVINGS = {
  crlf: (text) => text.replaceAll('\n', '\r\n'),
  bom: (text) => `\ufeff${text}`,
  tabs: (text) => text.replace(/^ +/gm, '\t'),
  'no-last-newline': (text) => text.trimEnd(),
  'ядро é 核 #1': (text) => text,
};

function assertSameWhenSaved(extension, text) {
  const saved = Object.entries(SAVINGS).map(([name, save]) => [`${name}.${extension}`, save(text)]);
  const files = {
    [`clean.${extension}`]: text,
    [`UPPER.${extension.toUpperCase()}`]: text,
    ...Object.fromEntries(saved),
  };
  const cwd = folderWith(files);
  assertEnds(volute(['compile', '.', '--out-dir', 'выход', '-j', '1'], { cwd }), 0, /^7 compiled, 0 failed/);
  const outputOf = (name) => readFileSync(join(cwd, 'выход', name.replace(/\w+$/, 'spv')));
  for (const name of Object.keys(files)) assert.deepEqual(outputOf(name), outputOf('clean.ll'), name);
}

test('IR text compiles the same however it is saved', () => assertSameWhenSaved('ll', SAXPY));

test('MLIR compiles the same however it is saved', () => assertSameWhenSaved('mlir', disassembleToMlir(SAXPY_BINARY)));

test('OpenCL C compiles the same however it is saved', needs('clang-22'), () =>
  assertSameWhenSaved('cl', readFileSync(example('saxpy.cl'), 'utf8')),
);

test('SPIR-V text assembles the same however it is saved', () => {
  const text = disassemble(SAXPY_BINARY);
  for (const [name, save] of Object.entries(SAVINGS)) {
    assert.deepEqual(assemble(save(text)), assemble(text), name);
    assert.deepEqual(assemble(Buffer.from(save(text))), assemble(text), name);
  }
});

test('wrapped bitcode compiles as bare bitcode does', needs('llvm-as-19'), () => {
  const bitcode = runTool('llvm-as-19', ['-o', '-'], 'define spir_kernel void @k() { ret void }');
  const wrapper = Buffer.from(Uint32Array.of(0x0b17c0de, 0, 20, bitcode.length, 0).buffer);
  const [bare, wrapped] = [bitcode, Buffer.concat([wrapper, bitcode, Buffer.alloc(12)])].map(
    (input) => volute(['compile', '-', '-S'], { input }).stdout,
  );
  assert.match(bare, /OpEntryPoint Kernel %\w+ "k"/);
  assert.equal(wrapped, bare);
});

test('the wrong kind of file is named as such', () => {
  const kinds = {
    'empty.ll': ['', /empty/],
    'wide.ll': [Buffer.from(`\ufeff${SAXPY}`, 'utf16le'), /UTF-16/],
    'wide-dialect.mlir': [Buffer.from('\ufeffmodule {}', 'utf16le'), /UTF-16/],
    'object.bc': [Buffer.from('\x7fELF\x02\x01\x01'.padEnd(64, '\0')), /object file/],
    'host.ll': ['target triple = "x86_64-pc-linux-gnu"\ndefine void @f() { ret void }', /x86_64/],
    'bundle.bc': ['__CLANG_OFFLOAD_BUNDLE__'.padEnd(64, '\0'), /offload bundle/],
  };
  const cwd = folderWith(Object.fromEntries(Object.entries(kinds).map(([name, [content]]) => [name, content])));
  const result = volute(['compile', '.', '--out-dir', 'out', '-j', '1'], { cwd });
  assertEnds(result, 1, /^0 compiled, 6 failed/m);
  for (const [name, [, cause]] of Object.entries(kinds)) {
    const line = result.stderr.split('\n').find((each) => each.startsWith(name));
    assert.match(line.split('error: ')[1], cause);
  }
});
