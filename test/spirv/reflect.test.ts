import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile, link, reflect, validate } from '../../src/index.ts';
import { needs } from '../support/tools.ts';
import { kernelModules, PRODUCER_TOOLS } from './producers.ts';
import { shaderModule } from './reference.ts';

const bindingsOf = ({ bindings }) =>
  bindings.map(({ set, binding, name, kind }) => `${set}.${binding} ${name} ${kind}`);

test("a kernel's arguments and size, from any producer and for either API", needs(...PRODUCER_TOOLS), () => {
  const binaries = kernelModules().map(({ binary }) => binary);
  for (const binary of [...binaries, compile(binaries[1], { target: 'vulkan1.3' }).binary]) {
    const [{ name, workGroupSize, arguments: list }, ...others] = reflect(binary).entryPoints;
    assert.deepEqual([name, workGroupSize, others], ['blur', [8, 2, 1], []]);
    assert.deepEqual(
      list.map(({ kind }) => kind),
      ['buffer', 'local', 'image', 'sampler', 'value', 'value'],
    );
    assert.deepEqual(list[2].image, { dimension: '2d', arrayed: false, access: 'read' });
    assert.deepEqual(
      list.slice(4).map(({ type, size }) => `${type} ${size}`),
      ['struct 32', 'i64 8'],
    );
  }
});

test("a fragment shader's bindings and constants, at any SPIR-V version", needs('glslang'), () => {
  for (const flags of [[], ['--target-env', 'spirv1.0']]) {
    const { api, entryPoints, specConstants, capabilities } = reflect(shaderModule('lit.frag', flags));
    assert.deepEqual([api, entryPoints[0].executionModel], ['vulkan', 'Fragment']);
    assert.ok(capabilities.includes('InputAttachment'));
    assert.deepEqual(bindingsOf(entryPoints[0]), [
      '1.0 albedo combined-image-sampler',
      '1.1 shadow combined-image-sampler',
      '1.2 sky sampled-image',
      '1.3 nearest sampler',
      '1.4 ids combined-image-sampler',
      '1.5 behind input-attachment',
      '1.6 palette uniform-texel-buffer',
    ]);
    assert.deepEqual(
      specConstants.map(({ id, name, type }) => `${id} ${name} ${type}`),
      ['3 fog bool', '4 density f32'],
    );
    assert.deepEqual([specConstants[0].default, Math.fround(specConstants[1].default)], ['true', Math.fround(0.1)]);
  }
});

test("a compute shader's size counts its spec constants at their defaults", needs('glslang'), () => {
  for (const flags of [[], ['--target-env', 'spirv1.3']]) {
    const binary = shaderModule('histogram.comp', flags);
    const [entry] = reflect(binary).entryPoints;
    assert.deepEqual(entry.workGroupSize, [64, 2, 1]);
    assert.deepEqual(bindingsOf(entry), [
      '0.0 picture storage-image',
      '0.1 Counts storage-buffer',
      '0.2 volume storage-image',
    ]);
    assert.deepEqual(reflect(Buffer.from(binary).swap32()), reflect(binary));
  }
});

test('linked stages keep their own bindings', needs('glslang'), () => {
  const stages = ['lit.vert', 'lit.frag'].map((name) => shaderModule(name));
  const linked = link(stages);
  assert.deepEqual(validate(linked, { target: 'vulkan1.3' }), []);
  assert.deepEqual(
    reflect(linked).entryPoints,
    stages.flatMap((stage) => reflect(stage).entryPoints),
  );
});
