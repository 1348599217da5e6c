// Compute shaders are lifted to kernels. lavapipe runs the shader itself, which is the reference.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { compile, lift, reflect, VoluteError } from '../../src/index.ts';
import { openCl } from '../builtins/kernels.ts';
import { launch, needsDriver, testDevice } from '../support/launch.ts';
import { Random } from '../support/random.ts';
import { needs, root, runTool, scratchFolder } from '../support/tools.ts';

const DRIVERS = ['intel', 'vulkan', 'webgpu', 'emulator'];

const path = join(scratchFolder(), 'shader.spv');

function glsl(source, stage = 'comp') {
  runTool('glslang', ['-V', '--target-env', 'vulkan1.1', '--stdin', '-S', stage, '-o', path], source);
  return readFileSync(path);
}

const shaderFile = (name) => glsl(readFileSync(join(root, 'test/lift/shaders', `${name}.comp`)));
const counting = (length) => Float32Array.from({ length }, (_, index) => index + 1);

/** Through LLVM's own parser and verifier. */
const lifted = (binary, builtins = 'opencl') => runTool('llvm-as-22', ['-o', '-'], lift(binary, { builtins }));

const SHADERS = {
  layout: { args: () => [new Float32Array(64), counting(40)], global: 2 },
  math: { args: () => [new Float32Array(320), counting(20)], global: 4 },
  groups: { args: () => [new Float32Array(10), counting(8), counting(8).reverse()], global: [4, 2] },
};

for (const [name, { args, global }] of Object.entries(SHADERS)) {
  test(
    `${name}.comp computes the same on every API`,
    needsDriver('intel', 'lavapipe', 'glslang', 'llvm-as-22'),
    async () => {
      const binary = shaderFile(name);
      const [expected] = await launch('vulkan', binary, args(), { global });
      assert.ok(expected.filter(Boolean).length > expected.length / 2);
      for (const [index, driver] of DRIVERS.entries()) {
        const [got] = await launch(driver, lifted(binary, index % 2 ? 'spirv' : 'opencl'), args(), { global });
        // Counters are the bits of tiny floats, and so must be equal.
        const differs = (value, at) => !(Math.abs(value - expected[at]) <= Math.abs(expected[at]) / 500);
        const at = got.findIndex(differs);
        assert.equal(at, -1, `on ${driver}, element ${at} is ${got[at]} and not ${expected[at]}`);
      }
    },
  );
}

test(
  'push constants and the sizes of buffers become arguments',
  needsDriver('intel', 'glslang', 'llvm-as-22'),
  async () => {
    const binary = glsl(`#version 450
    #extension GL_EXT_buffer_reference : require
    #extension GL_EXT_null_initializer : require
    layout(buffer_reference) buffer Node { uint value; };
    layout(push_constant) uniform Constants { uint scale; layout(offset = 16) ivec3 triple; uint list[2]; Node node; };
    layout(set = 1, binding = 0) buffer Second { uvec2 head; uvec2 pairs[]; };
    layout(binding = 4) buffer Out { uint words[]; };
    shared uint zero = {};
    uint count() { return pairs.length(); }
    void main() { words[0] = count() * scale; words[1] = triple.z + list[scale & 1] + node.value + zero; }`);
    const names = reflect(compile(binary).binary).entryPoints[0].arguments.map(({ name }) => name);
    assert.deepEqual(names, ['Out', 'Second', 'scale', 'triple', 'list', 'node', 'Second.bytes']);
    const list = new Uint8Array(Uint32Array.of(10, 20).buffer);
    const args = [new Uint32Array(2), new Uint32Array(8), 5, [1, 2, 3], list, Uint32Array.of(100), 32];
    assert.deepEqual([...(await launch('intel', lifted(binary), args))[0]], [15, 123]);
  },
);

for (const driver of DRIVERS) {
  test(`a shader's images and samplers work on ${driver}`, needsDriver(driver, 'glslang', 'llvm-as-22'), async () => {
    const binary = glsl(`#version 450
      layout(binding = 0, rgba32f) uniform writeonly image2D painted;
      layout(binding = 1) uniform sampler2D picture;
      layout(binding = 2, r32i) uniform readonly iimage3D numbers[2];
      vec4 between(sampler2D given) { return textureLod(given, vec2(0.5), 0); }
      void main() {
        int chosen = imageLoad(numbers[gl_NumWorkGroups.x], ivec3(0, 0, 1)).x;
        vec4 fetched = texelFetchOffset(picture, ivec2(0), 0, ivec2(1, 0));
        imageStore(painted, ivec2(0), vec4(between(picture).x, fetched.y, chosen, textureSize(picture, 0).x));
      }`);
    const device = await testDevice(driver);
    for (const builtins of ['opencl', 'spirv']) {
      const painted = device.image({ width: 1, height: 1 });
      const volume = (last) =>
        device.image({ width: 1, height: 1, depth: 2, channels: 'r', type: 'i32' }, Int32Array.of(0, last));
      const picture = [device.image({ width: 2, height: 1 }, counting(8)), { filter: 'linear', normalized: true }];
      await launch(driver, lifted(binary, builtins), [painted, ...picture, volume(-3), volume(-7)]);
      assert.deepEqual([...(await painted.read())], [3, 6, -7, 2]);
    }
  });
}

/** It has each thing that the kernel ABIs lower: more buffers than bindings, joined local memory, program data. */
const KERNEL = (length) => `typedef struct { char tag; int table[${length}]; } Big;
  global int counter = 5;
  global int *global where = &counter;
  kernel void k(global int *out, global const int *a, global const short *b, global const int2 *c, global const int *d,
                local int *first, local int *second, char small, float2 pair, Big big) {
    local int fixed[4];
    size_t item = get_local_id(0), i = get_global_id(0) - get_global_offset(0);
    local int *mine = item == 0 ? fixed : item == 1 ? first : second;
    mine[item] = a[i] + b[i] + c[i].y + d[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = fixed[0] + 10 * first[1] + 100 * second[3] + work_group_reduce_add((int)i);
    if (i == 0) out[8] = *where + small + pair.y + big.table[a[1]] + get_num_groups(0) + get_global_size(0) + get_global_id(0);
  }`;

for (const [target, length] of [
  ['vulkan1.3', 3],
  ['vulkan1.3', 40],
  ['vulkan-portable', 3],
  ['vulkan-portable', 40],
]) {
  test(
    `a kernel for ${target} with ${length} in a struct gets its arguments back`,
    needsDriver('intel', 'clang-22', 'llvm-as-22'),
    async () => {
      const { binary } = compile(openCl(KERNEL(length), { standard: 'CL2.0' }), { target });
      for (const driver of length === 3 ? ['intel', 'webgpu'] : ['emulator', 'vulkan']) {
        const buffers = [
          new Int32Array(9),
          Int32Array.from(counting(8)),
          Int16Array.from(counting(8)),
          Int32Array.from(counting(16)),
          new Int32Array(8),
        ];
        const big = new Uint8Array(Int32Array.from(counting(length + 1)).buffer);
        const args = [...buffers, { localBytes: 16 }, { localBytes: 16 }, -2, [0, 30], big];
        const [out] = await launch(driver, lifted(binary), args, { global: 8, local: 4, offset: 100 });
        assert.deepEqual([...out], [1690, 1690, 1690, 1690, 3482, 3482, 3482, 3482, 147], driver);
      }
    },
  );
}

test('what no kernel can do is refused at its instruction', needs('glslang'), () => {
  const gather = `#version 450
    layout(binding = 0) uniform sampler2D picture;
    layout(binding = 1) buffer Out { vec4 texels; };
    void main() { texels = textureGather(picture, vec2(0)); }`;
  assert.throws(() => lift(glsl(gather)), /a kernel has no such instruction.*OpImageGather/s);
  assert.throws(() => lift(glsl('#version 450\nvoid main() {}', 'frag')), /of the model Fragment/);
});

test('a damaged shader is lifted or refused, and never crashes', needs('glslang', 'clang-22'), () => {
  const random = new Random(11);
  const own = ['vulkan1.3', 'vulkan-portable'].map(
    (target) => compile(openCl(KERNEL(3), { standard: 'CL2.0' }), { target }).binary,
  );
  const modules = [...Object.keys(SHADERS).map(shaderFile), ...own];
  let refused = 0;
  for (let round = 0; round < 400; round++) {
    const words = new Uint32Array(Uint8Array.from(random.pick(modules)).buffer);
    const at = 5 + random.below(words.length - 5);
    words[at] = words[at] >>> 16 ? (words[at] & 0xffff0000) | random.below(400) : random.below(words[3]);
    try {
      lift(new Uint8Array(words.buffer));
    } catch (error) {
      if (!(error instanceof VoluteError)) throw error;
      refused++;
    }
  }
  assert.ok(refused > 100);
});
