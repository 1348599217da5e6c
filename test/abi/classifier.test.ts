import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readModule } from '../../src/front/llvm/read.ts';
import { classifySignature } from '../../src/index.ts';
import { Random } from '../support/random.ts';
import { needs, runTool } from '../support/tools.ts';
import { SignatureGenerator } from './signature-generator.ts';

const MODES = {
  opencl: { flags: ['-x', 'cl', '-cl-std=CL2.0'], convention: { triple: 'spirv64' } },
  hip: { flags: ['-x', 'hip', '-fcuda-is-device'], convention: { triple: 'spirv64', deviceOffload: true } },
  sycl: { flags: ['-x', 'c++', '-fsycl-is-device'], convention: { triple: 'spirv64', deviceOffload: true } },
  amd: { flags: ['-x', 'hip', '-fcuda-is-device'], convention: { triple: 'spirv64-amd-amdhsa', deviceOffload: true } },
};

/** What clang's IR shows of how a value is passed. */
function observed(type, attributes) {
  const attribute = ['byval', 'byref', 'sret'].find((name) => attributes.has(name));
  if (attribute) return `${attribute} align ${attributes.get('align')} in ${type.addressSpace}`;
  if (type.kind === 'pointer') return `pointer in ${type.addressSpace}`;
  return ['signext', 'zeroext'].find((name) => attributes.has(name)) ?? type.kind;
}

/** The same from a classification; nothing for what is ignored. */
function predicted(declared, passing, defaultSpace) {
  if (passing.kind === 'ignore') return undefined;
  if (passing.kind === 'extend') return passing.signed ? 'signext' : 'zeroext';
  if (passing.kind === 'indirect') {
    const { attribute, align, addressSpace } = passing;
    return attribute ? `${attribute} align ${align} in ${addressSpace}` : `pointer in ${addressSpace}`;
  }
  const { kind, addressSpace = defaultSpace } = passing.type ?? declared;
  return kind === 'pointer'
    ? `pointer in ${addressSpace}`
    : ({ bool: 'int', union: 'struct', complex: 'struct' }[kind] ?? kind);
}

for (const [mode, { flags, convention }] of Object.entries(MODES)) {
  test(`the classifier agrees with clang on 600 ${mode} signatures`, needs('clang-22'), () => {
    const generator = new SignatureGenerator(new Random(7), mode);
    const cases = Array.from({ length: 600 }, (_, index) => generator.signature(`f${index}`));
    const source = [...generator.declarations, ...cases.map((each) => each.source)].join('\n');
    const args = ['-cc1', '-triple', convention.triple, '-O0', '-w', '-emit-llvm', '-o', '-', ...flags, '-'];
    const { functions } = readModule(runTool('clang-22', args, source), 'clang.ll');
    const defaultSpace = convention.deviceOffload ? 4 : 0;
    cases.forEach(({ source: text, signature }, index) => {
      const fn = functions.find(({ name }) => name === `f${index}`);
      const classes = classifySignature(signature, convention);
      const list = [...fn.arguments];
      const result = list[0]?.attributes.has('sret')
        ? list.shift()
        : { type: fn.functionType.result, attributes: fn.resultAttributes };
      assert.equal(
        predicted(signature.result, classes.result, defaultSpace) ?? 'void',
        observed(result.type, result.attributes),
        text,
      );
      const unnamed = list.filter(({ name }) => name === '');
      signature.parameters.forEach((type, position) => {
        const named = list.filter(({ name }) => new RegExp(`^p${position}(\\.|$)`).test(name));
        // clang leaves a parameter unnamed where it copies the value out.
        const pieces =
          named.length > 0 || classes.parameters[position].kind === 'ignore' ? named : unnamed.splice(0, 1);
        const passing = classes.parameters[position];
        // AMD's convention spreads a direct aggregate over several parameters.
        const isSpread = passing.kind === 'direct' && ['struct', 'union', 'complex'].includes(type.kind);
        const seen = pieces.map((piece) => observed(piece.type, piece.attributes));
        if (isSpread) assert.ok(seen.length > 0 && !seen[0].includes('align'), `p${position} of ${text}`);
        else assert.equal(predicted(type, passing, defaultSpace), seen[0], `p${position} of ${text}`);
      });
    });
  });
}

const wide = { kind: 'int', bits: 100, signed: true };
const pointer = { kind: 'pointer' };
const owner = { kind: 'struct', fields: [pointer], nonTrivial: true };
const toGlobal = { kind: 'coerced', type: { kind: 'pointer', addressSpace: 1 } };

test("ClangIR's rules coerce kernel pointers without offload, and copy classes only with it", () => {
  const kernel = {
    kernel: true,
    result: { kind: 'void' },
    parameters: [pointer, owner, { kind: 'pointer', addressSpace: 3 }],
  };
  const inPlace = { kind: 'indirect', align: 8, addressSpace: 0 };
  assert.deepEqual(classifySignature(kernel, { rules: 'clangir' }).parameters, [toGlobal, inPlace, { kind: 'direct' }]);
  assert.deepEqual(classifySignature(kernel).parameters[0], { kind: 'direct' });
  const offloaded = classifySignature(kernel, { rules: 'clangir', deviceOffload: true }).parameters[1];
  assert.deepEqual(offloaded, { ...inPlace, attribute: 'byval' });
});

test("ClangIR's rules pass a wide _BitInt in memory, and return a class in the default address space", () => {
  const signature = { result: owner, parameters: [wide] };
  const convention = { rules: 'clangir', language: 'opencl', deviceOffload: true };
  assert.deepEqual(classifySignature(signature, { ...convention, triple: 'spirv64' }), {
    result: { kind: 'indirect', attribute: 'sret', align: 8, addressSpace: 4 },
    parameters: [{ kind: 'indirect', attribute: 'byval', align: 16, addressSpace: 0 }],
  });
  assert.equal(classifySignature(signature, convention).result.addressSpace, 0);
});

test('a transparent union is passed as its first member, and returned in memory', () => {
  const union = { kind: 'union', transparent: true, fields: [{ kind: 'int', bits: 16, signed: false }] };
  assert.deepEqual(classifySignature({ result: union, parameters: [union] }), {
    result: { kind: 'indirect', attribute: 'sret', align: 2, addressSpace: 0 },
    parameters: [{ kind: 'extend', signed: false }],
  });
});

test('an integer of more than 128 bits is refused', () => {
  assert.throws(() => classifySignature({ result: { ...wide, bits: 129 }, parameters: [] }), /more than 128 bits/);
});
