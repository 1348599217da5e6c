import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile } from '../../src/index.ts';
import { launch, needsDriver, testDevice } from '../support/launch.ts';
import { irOf, validAssembly } from './support.ts';

const SOURCE = `
__attribute__((noinline)) float texel(read_only image2d_t image, sampler_t sampler, int x) {
  return read_imagef(image, sampler, (int2)(x, 0)).x;
}
kernel void k(global float *out, read_only image2d_t a, read_only image2d_t b, sampler_t border) {
  int id = get_global_id(0);
  sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  out[id] = texel(id & 1 ? a : b, id & 2 ? edge : border, 9);
  out[12 + id] = read_imagef(id & 1 ? a : b, id & 2 ? edge : border, (int2)(9, 0)).x;
  out[4 + id] = get_image_width(id & 1 ? a : b);
  if (id < 2) out[8 + id] = read_imagef(a, edge, (int2)(id, 0)).x;
  else out[8 + id] = read_imagef(b, border, (int2)(id, 0)).x;
}`;

for (const driver of ['vulkan', 'intel']) {
  for (const level of ['-O0', '-O2']) {
    test(
      `an image and a sampler chosen at run time, at ${level} on ${driver}`,
      needsDriver(driver, 'clang-22', 'spirv-val'),
      async () => {
        const device = await testDevice(driver);
        const target = device.info.description;
        const ir = irOf(SOURCE, 'k.cl', [level]);
        const assembly = validAssembly(ir, target, driver === 'vulkan' ? 'vulkan1.3' : 'spv1.4');
        for (const [, type] of assembly.matchAll(/(%\w+) = OpType(?:Image|Sampler)/g))
          assert.doesNotMatch(assembly, new RegExp(`Op(Phi|Select) ${type} `));
        const image = (...texels) =>
          device.image({ width: texels.length, height: 1, channels: 'r' }, Float32Array.from(texels));
        const args = [new Float32Array(16), image(1, 2), image(3, 4, 5), { addressing: 'clamp', filter: 'nearest' }];
        const [out] = await launch(driver, compile(ir, { target }).binary, args, { global: 4 });
        assert.deepEqual([...out], [0, 0, 5, 2, 3, 2, 3, 2, 1, 2, 5, 0, 0, 0, 5, 2]);
      },
    );
  }
}
