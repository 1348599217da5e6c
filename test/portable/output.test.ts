// What the portable target writes for ordinary kernels, and what it tells a host.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { runTool } from '../support/tools.ts';
import { bitcodeFrom, compileValid, loaderOf, ON_BOTH } from './support.ts';

function compiled(source) {
  const { binary, reflection } = compileValid(bitcodeFrom(source), 'vulkan-portable');
  return { text: String(runTool('spirv-dis', ['-'], binary)), reflection, entry: reflection.entryPoints[0] };
}

test('size_t indices cost no second word, and bindings have the types of their accesses', ON_BOTH, () => {
  const { text, reflection } = compiled(`kernel void k(global const float4 *x, global float *y, uint n, uint w) {
    size_t i = get_global_id(0);
    float sum = 0;
    _Pragma("nounroll") for (size_t k = 0; k < n; k++) sum += dot(x[i / w * n + k], (float4)k);
    if (i < n) y[i % w] = sum;
  }`);
  assert.deepEqual([reflection.spirvVersion, reflection.capabilities], ['1.3', ['Shader']]);
  assert.doesNotMatch(text, /OpSelect |OpUMulExtended|OpShiftLeft/);
  assert.match(text, /OpAccessChain %_ptr_StorageBuffer_v4float %x /);
  assert.match(text, /OpAccessChain %_ptr_StorageBuffer_float %y /);
});

test('the reflection lists bindings for images, then buffers, then a large block', ON_BOTH, () => {
  const { entry } = compiled(`typedef struct { int all[40]; } large;
    kernel void k(global int *out, global int *unused, read_only image2d_t image, constant int *in, large value) {
      *out = read_imagei(image, (int2)0).x + value.all[*in];
    }`);
  const { version, pointerBits, buffers, blockPassing, blockBinding } = entry.abi;
  assert.deepEqual(
    entry.arguments.map(({ binding }) => binding),
    [1, undefined, 0, 2, undefined],
  );
  assert.deepEqual([version, pointerBits, blockPassing, blockBinding], [2, 64, 'uniform', 3]);
  assert.deepEqual(buffers, [
    { binding: 1, access: 'read-write' },
    { binding: 2, access: 'read' },
  ]);
});

test('writing an image needs an optional feature, and the error says so', ON_BOTH, () => {
  const ir = bitcodeFrom('kernel void k(write_only image2d_t image) { write_imagef(image, (int2)0, (float4)1); }');
  assert.throws(() => compile(ir, { target: 'vulkan-portable' }), /StorageImageWriteWithoutFormat/);
});

test('counters and indices that pass 32 bits stay wide', ON_BOTH, async () => {
  const source = `kernel void k(global ulong *out, uint large, int negative) {
    ulong rounds = 0, last = 0;
    for (ulong i = large - 1; i < large; i += large) rounds++;
    for (ulong i = large; i != 3ul * large; i += large) last = i;
    out[0] = rounds; out[1] = last;
    out[2] = (ulong)large * large / 3; out[3] = (long)negative < (long)large; out[4] = (ulong)negative % large;
    out[5] = (long)negative / (int)large; out[6] = max((long)negative, (long)large); out[7] = (ulong)large + 1 > large;
  }`;
  const { program } = await loaderOf('swiftshader', () => bitcodeFrom(source, { level: 1 }))();
  const [out, large] = [new BigUint64Array(8), 2n ** 32n - 1n];
  await program.launch('k', { global: 1 }, [out, Number(large), -(2 ** 31)]);
  const wanted = [1n, 2n * large, (large * large) / 3n, 1n, (2n ** 64n - 2n ** 31n) % large, 2n ** 31n, large, 1n];
  assert.deepEqual([...out], wanted);
});

test('a module with device addresses is refused by SwiftShader with the target to use', ON_BOTH, async () => {
  const load = loaderOf(
    'swiftshader',
    () => bitcodeFrom('kernel void k(global int *x) { *x = 1; }'),
    () => 'vulkan1.3',
  );
  await assert.rejects(load(), /needs Int64.*compile it with --target vulkan-portable/);
});

test('signed and unsigned images work in SPIR-V 1.3', ON_BOTH, async () => {
  const source = `kernel void k(read_only image2d_t signs, read_only image2d_t plain, write_only image2d_t out) {
    write_imagei(out, (int2)0, read_imagei(signs, (int2)0) - (int4)(read_imageui(plain, (int2)0).x) + get_image_width(signs));
  }`;
  const older = ({ info: { description } }) => ({
    ...description,
    spirvVersion: '1.3',
    capabilities: ['Shader', 'ImageQuery', 'StorageImageWriteWithoutFormat'],
  });
  const { device, program } = await loaderOf('swiftshader', () => bitcodeFrom(source), older)();
  const image = (type, data) => device.image({ width: 1, height: 1, channels: 'rgba', type }, data);
  const out = image('i16');
  const inputs = [image('i8', Int8Array.of(-1, -128, 5, 0)), image('u8', Uint8Array.of(200, 0, 0, 0))];
  await program.launch('k', { global: 1 }, [...inputs, out]);
  assert.deepEqual([...(await out.read())], [-200, -327, -194, -199]);
});

test('a device that lacks a feature is not told to use another target', ON_BOTH, () => {
  const ir = bitcodeFrom('kernel void k(write_only image2d_t image) { write_imagef(image, (int2)0, (float4)1); }');
  const target = { formatVersion: 1, api: 'vulkan', spirvVersion: '1.3', name: 'Pebble', capabilities: ['Shader'] };
  assert.throws(() => compile(ir, { target }), /target Pebble \(SPIR-V 1.3\) does not allow$/m);
});

test('large unsigned numbers are rounded to float once', ON_BOTH, async () => {
  const source = 'kernel void k(global float *out, uint word, ulong wide) { out[0] = word; out[1] = wide; }';
  const { program } = await loaderOf('swiftshader', () => bitcodeFrom(source))();
  const out = new Float32Array(2);
  await program.launch('k', { global: 1 }, [out, 0xc0000081, (0xc0000080n << 32n) + 1n]);
  assert.deepEqual([...out], [0xc0000100, 0xc0000100 * 2 ** 32]);
});
