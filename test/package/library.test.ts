import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { assemble, compile, disassemble, lift, link, reflect, validate } from '../../dist/index.js';
import { compileMlir, disassembleToMlir, transformMlir } from '../../dist/mlir.js';
import { example } from '../support/project.ts';

const result = compile(readFileSync(example('saxpy.ll')));

test('what is not bytes is named, and never misread', () => {
  const { buffer } = result.binary;
  const wrong = { ArrayBuffer: buffer, Uint32Array: new Uint32Array(buffer), Object: result, Undefined: undefined };
  const calls = [
    compile,
    assemble,
    disassemble,
    validate,
    reflect,
    lift,
    compileMlir,
    disassembleToMlir,
    transformMlir,
  ];
  for (const call of [...calls, (input) => link([input])]) {
    for (const [kind, input] of Object.entries(wrong)) {
      assert.throws(() => call(input), new TypeError(`expected bytes in a Uint8Array, got ${kind}`), call.name);
    }
  }
});

test('bytes may lie at any offset, and come from another realm', () => {
  const shifted = runInNewContext(`new Uint8Array(${result.binary.length + 1}).subarray(1)`);
  shifted.set(result.binary);
  assert.equal(disassemble(shifted), disassemble(result.binary));
});

test('a result can be posted to another thread, and its binary has a buffer to itself', () => {
  assert.deepEqual(structuredClone(result), { binary: result.binary, reflection: result.reflection });
  assert.equal(result.binary.buffer.byteLength, result.binary.length);
});
