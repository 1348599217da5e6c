import assert from 'node:assert/strict';
import { test } from 'node:test';
import { allDefinitions } from '../../src/mlir/dialect/index.ts';
import { disassembleToMlir } from '../../src/mlir/index.ts';
import { serialize } from '../../src/mlir/serialize/module.ts';
import { parseModule } from '../../src/mlir/text/parse-module.ts';
import { needs, runTool } from '../support/tools.ts';
import { SAMPLES } from './samples.ts';
import { mlirOpt, print, SPLIT, squeeze } from './support.ts';

const GENERIC = '--mlir-print-op-generic';

function assertEach(actual, expected) {
  assert.equal(actual.length, expected.length);
  for (const [index, text] of actual.entries()) assert.equal(squeeze(text), squeeze(expected[index]));
}

test("the samples use all 306 of MLIR 22's operations", () => {
  const used = new Set(
    SAMPLES.flatMap((text) => print(text, { printGeneric: true }).match(/(?<=")spirv\.[\w.]+(?="\()/g)),
  );
  const defined = [...allDefinitions().keys()].filter((name) => name.startsWith('spirv.'));
  assert.deepEqual([...used].sort(), defined.sort());
  assert.equal(used.size, 306);
});

test("Volute and mlir-opt each read the other's print, in custom and generic form", needs('mlir-opt-22'), () => {
  const ours = SAMPLES.map((text) => print(text));
  const theirs = mlirOpt(SAMPLES);
  assertEach(mlirOpt(ours), theirs);
  // The last sample is a graph, whose type MLIR cannot write in generic form.
  assertEach(mlirOpt(SAMPLES.slice(0, -1).map((text) => print(text, { printGeneric: true }))), theirs.slice(0, -1));
  assertEach(
    theirs.map((text) => print(text)),
    ours,
  );
  assertEach(
    mlirOpt(SAMPLES, GENERIC).map((text) => print(text)),
    ours,
  );
  // mlir-opt leaves out this storage class, and then cannot read its own print.
  assertEach(
    ours.map((text) => text.replace('BlockWrite "Workgroup"', 'BlockWrite')),
    theirs,
  );
});

test('each operation comes back from a binary as it does through mlir-translate', needs('mlir-translate-22'), () => {
  const samples = SAMPLES.filter((text) => !text.includes('ARM.Graph'));
  const flags = ['--no-implicit-module', '--split-input-file', '--test-spirv-roundtrip'];
  const theirs = String(runTool('mlir-translate-22', flags, samples.join(SPLIT))).split(/^(?=spirv\.module)/m);
  const ours = samples.map((text) => disassembleToMlir(serialize(parseModule(text, {}).body[0]), 'sample.spv'));
  assertEach(
    ours.map((text) => text.replace('BlockWrite "Workgroup"', 'BlockWrite')),
    theirs,
  );
});
