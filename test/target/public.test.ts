import assert from 'node:assert/strict';
import { test } from 'node:test';
import { targetEnvironment } from '../../src/index.ts';

const allowed = (choice, names) => names.filter(targetEnvironment(choice).allows);

test('a description is completed with what it implies', () => {
  const limits = { maxComputeWorkgroupInvocations: 64 };
  const target = {
    formatVersion: 1,
    api: 'vulkan',
    spirvVersion: '1.3',
    capabilities: ['Shader'],
    features: [],
    limits,
  };
  const { allows, extensions, ...rest } = targetEnvironment({ target });
  assert.deepEqual(rest, { api: 'vulkan', spirvVersion: '1.3', capabilities: ['Matrix', 'Shader'], limits });
  assert.ok(extensions.includes('SPV_KHR_16bit_storage'));
  const names = ['1.3', '1.4', 'Matrix', 'Int64', 'OpTranspose', 'OpCopyLogical', 'OpSizeOf', 'shaderDeviceClock'];
  assert.deepEqual(names.filter(allows), ['1.3', 'Matrix', 'OpTranspose']);
});

test('an extension brings its capabilities and instructions', () => {
  const names = ['SPV_KHR_integer_dot_product', 'DotProduct', 'DotProductKHR', 'OpSDot'];
  assert.deepEqual(allowed({ target: 'opencl2.0' }, names), []);
  assert.deepEqual(allowed({ target: 'opencl2.0', extensions: '+SPV_KHR_integer_dot_product' }, names), names);
  assert.deepEqual(allowed({ target: 'spv1.6' }, names), names);
});

test('a misspelt name is refused', () => {
  assert.throws(() => targetEnvironment().allows('Flaot64'), { name: 'VoluteError', message: /'Float64'/ });
  assert.throws(() => targetEnvironment({ target: 'vulkan9' }), { name: 'VoluteError' });
});
