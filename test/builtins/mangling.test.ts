import assert from 'node:assert/strict';
import { test } from 'node:test';
import { demangle } from '../../src/front/builtins/demangle.ts';
import { mangle, mangleType } from '../../src/front/builtins/mangle.ts';
import { irTypeOf, mangledPointee } from '../../src/front/builtins/mangled-type.ts';
import { opaqueTypeNamed } from '../../src/front/builtins/opaque-types.ts';
import { printType } from '../../src/front/llvm/print/module.ts';
import { TypeTable } from '../../src/ir/type.ts';
import { Random } from '../support/random.ts';

const NAMES = [
  ['_Z12get_work_dimv', 'get_work_dim', []],
  ['_Z5clampDv4_fS_S_', 'clamp', ['Dv4_f', 'Dv4_f', 'Dv4_f']],
  ['_Z6remquoDv2_DhS_PU3AS3Dv2_i', 'remquo', ['Dv2_Dh', 'Dv2_Dh', 'PU3AS3Dv2_i']],
  [
    '_Z21async_work_group_copyPU3AS3Dv2_cPU3AS1KS_m9ocl_event',
    'async_work_group_copy',
    ['PU3AS3Dv2_c', 'PU3AS1KDv2_c', 'm', '9ocl_event'],
  ],
  [
    '_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_fS1_S1_',
    'read_imagef',
    ['14ocl_image2d_ro', '11ocl_sampler', 'Dv2_f', 'Dv2_f', 'Dv2_f'],
  ],
];

test('names are read, and written back the same', () => {
  for (const [symbol, name, parameters] of NAMES) {
    const signature = demangle(symbol);
    assert.deepEqual([signature.name, signature.parameters.map(mangleType)], [name, parameters]);
    assert.equal(mangle(signature.name, signature.parameters), symbol);
  }
});

test('a template gives its result, and a nested name its scopes', () => {
  const read = demangle('_Z17__spirv_ImageReadIDv4_j14ocl_image3d_roDv4_iET_T0_T1_');
  assert.deepEqual([read.result, ...read.parameters].map(mangleType), ['Dv4_j', '14ocl_image3d_ro', 'Dv4_i']);
  assert.equal(demangle('_ZN2ns3minEii').name, 'ns::min');
  const atomic = demangle('_Z22__spirv_AtomicExchangePmN5__spv5Scope4FlagENS0_19MemorySemanticsMask4FlagEm');
  assert.equal(atomic.parameters[2].name, '__spv::MemorySemanticsMask::Flag');
});

test('a name tells what its pointers point to', () => {
  const types = new TypeTable();
  const { parameters } = demangle('_Z1fPU3AS1KDv4_fiPvPU3AS4VU7_AtomiclPU3AS49ocl_event');
  assert.deepEqual(
    parameters.map((parameter) => irTypeOf(mangledPointee(parameter), types)),
    [types.vector(types.f32, 4), undefined, undefined, types.i64, types.target('spirv.Event')],
  );
});

test('every spelling of an opaque type gives the same type', () => {
  const types = new TypeTable();
  const names = [
    'ocl_image2d_array_wo',
    'opencl.image2d_array_wo_t.3',
    '__spirv_Image__void_1_0_1_0_0_0_1',
    'spirv.Image._void_1_0_1_0_0_0_1',
  ];
  for (const name of names)
    assert.equal(printType(opaqueTypeNamed(name, types)), 'target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 1)');
  for (const name of ['size_t', 'ocl_', 'image4d_t']) assert.equal(opaqueTypeNamed(name, types), undefined);
});

test('a damaged name is read as far as it goes', () => {
  const random = new Random(1);
  for (let round = 0; round < 2000; round++) {
    const characters = [...random.pick(NAMES)[0]];
    characters[random.below(characters.length)] = random.pick([...'SPINEDU_0T9LJF', '']);
    const symbol = characters.join('');
    assert.ok(symbol.includes(demangle(symbol).name.split('::')[0]), symbol);
  }
  assert.deepEqual(demangle(`_Z1f${'P'.repeat(100_000)}i`).parameters, []);
});
