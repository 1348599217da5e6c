// Files of the wrong kind, files as people save them, and what one compilation leaves for the next.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { disassembleToMlir } from '../../src/api/mlir.ts';
import { compile, disassemble, VoluteError } from '../../src/index.ts';
import { Random } from '../support/random.ts';
import { needs, root, runTool } from '../support/tools.ts';
import { FORMATS, trialOf } from './formats.ts';

const ir = readFileSync(join(root, 'examples/reduce.ll'), 'utf8');
const { binary } = compile(ir, { target: 'vulkan1.3' });
const TEXTS = { ll: ir, spvasm: disassemble(binary), mlir: disassembleToMlir(binary) };

function read(format, reader, input) {
  return FORMATS[format].readers[reader].read(input, new Random(0));
}

function eachReader(formats, visit) {
  for (const format of formats) {
    for (const reader of Object.keys(FORMATS[format].readers))
      visit((input) => read(format, reader, input), format, `${format} through ${reader}`);
  }
}

function assertNamed(input, cause, formats = Object.keys(FORMATS)) {
  eachReader(formats, (readIt, _, which) =>
    assert.throws(() => readIt(input), { name: 'VoluteError', message: cause }, which),
  );
}

const clang = (flags, source) => runTool('clang-22', [...flags.split(' '), '-o', '-', '-'], source);

test('an empty file is named', () => {
  assertNamed(new Uint8Array(), /empty/, ['ll', 'spv', 'spvasm']);
  assert.throws(() => read('mlir', 'compile', new Uint8Array()), /empty/);
});

test('UTF-16 text is named', () => {
  for (const [format, text] of Object.entries(TEXTS)) {
    const marked = Buffer.from(`\ufeff${text}`, 'utf16le');
    for (const bytes of [marked, marked.subarray(2), Buffer.from(marked).swap16()])
      assertNamed(bytes, /UTF-16/, [format]);
  }
});

test('an object file and an offload bundle are named', needs('clang-22'), () => {
  assertNamed(clang('--target=x86_64-linux-gnu -x c -c', 'int x;'), /ELF object/);
  assertNamed(Buffer.from('__CLANG_OFFLOAD_BUNDLE__\x02\0\0\0\0\0\0\0'), /offload bundle/);
});

test('IR for the host is named, as text and as bitcode', needs('clang-22'), () => {
  for (const form of ['-S', '-c']) {
    const host = clang(`--target=x86_64-linux-gnu -x c -emit-llvm ${form}`, 'int main(void) { return 0; }');
    assertNamed(host, /is for 'x86_64.*not for a GPU/, ['ll']);
  }
});

test('a text file reads the same however it was saved', () => {
  const ways = [
    (text) => text.replaceAll('\n', '\r\n'),
    (text) => `\ufeff${text}`,
    (text) => text.replace(/^ +/gm, '\t').replaceAll(' = ', '\t=\t'),
    (text) => text.trimEnd(),
  ];
  eachReader(Object.keys(TEXTS), (readIt, format, which) => {
    const clean = readIt(TEXTS[format]);
    for (const way of ways) {
      for (const saved of [way(TEXTS[format]), Buffer.from(way(TEXTS[format]))])
        assert.deepEqual(readIt(saved), clean, `${which}: ${way}`);
    }
  });
});

test('compilations leave nothing behind, whether they fail or not', () => {
  const seeds = { ...TEXTS, spv: compile(ir).binary };
  const trials = Object.entries(seeds).flatMap(([format, seed]) =>
    Array.from({ length: 30 }, (_, number) => () => {
      const { input, reader } = trialOf(format, [Buffer.from(seed)], number);
      try {
        return read(format, reader, input);
      } catch (error) {
        assert.ok(error instanceof VoluteError, error);
        return error.message;
      }
    }),
  );
  const forwards = trials.map((trial) => trial());
  assert.deepEqual(
    trials
      .toReversed()
      .map((trial) => trial())
      .reverse(),
    forwards,
  );
  assert.deepEqual(compile(ir, { target: 'vulkan1.3' }).binary, binary);
});
