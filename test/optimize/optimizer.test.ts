// What docs/optimizer.md promises, on a driver. The random programs of test/differential cover the passes at large.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile as compileSmall } from '../../src/api/webgpu.ts';
import { compile, disassemble } from '../../src/index.ts';
import { PackedArguments } from '../../src/runtime/packed-arguments.ts';
import { launch, needsDriver, testDevice } from '../support/launch.ts';
import { bitcodeFrom, compileValid, ON_VULKAN } from '../vulkan/support.ts';

const ROWS = `
  kernel void rows(global const int *in, global int *out, int width) {
    int row = get_global_id(0);
    global const int *at = in + row * width;
    vstore4((int4)(at[3], at[2], at[1], at[0]), row, out);
  }`;

for (const level of [0, 2]) {
  test(`merged accesses from -O${level} are right whether or not the arguments are aligned`, ON_VULKAN, async () => {
    const { binary, reflection } = compileValid(bitcodeFrom(ROWS, level));
    const conditions = reflection.entryPoints[0].abi.multiples.conditions.map(Object.values);
    assert.deepEqual(conditions, [
      [0, 16],
      [2, 4],
      [1, 16],
    ]);
    assert.deepEqual(reflection.specConstants, []);
    assert.match(disassemble(binary), /OpLoad %v4uint \S+ Aligned 16\n.*OpLoad %v4uint \S+ Aligned 4\n/s);
    const device = await testDevice('vulkan');
    const program = await device.load(binary);
    const input = device.buffer(Int32Array.from({ length: 16 }, (_, index) => index));
    for (const [start, width] of [
      [0, 4],
      [1, 4],
      [0, 5],
      [4, 8],
    ]) {
      const out = device.buffer(new Int32Array(start + 8)).view(start);
      await program.launch('rows', { global: 2 }, [input.view(start), out, width]);
      assert.deepEqual(
        [...(await out.read())],
        [0, width].flatMap((row) => [3, 2, 1, 0].map((at) => start + row + at)),
      );
    }
  });
}

test('the constant for multiples is zero by default, and a launch sets the bits that hold', ON_VULKAN, () => {
  const { binary, reflection } = compileValid(bitcodeFrom(ROWS));
  const [entry] = reflection.entryPoints;
  const { specId } = entry.abi.multiples;
  assert.match(
    disassemble(binary),
    new RegExp(`OpDecorate (%\\w+) SpecId ${specId}\\n[^]* \\1 = OpSpecConstant %uint 0\\n`),
  );
  const packed = new PackedArguments(entry, entry.abi, { addressOf: ({ offset }) => 4096n + BigInt(offset) });
  const bitsFor = (input, out, width) =>
    packed.specValues({ local: [1, 1, 1] }, [{ offset: input }, { offset: out }, Uint8Array.of(width, 1, 0, 0)])[
      packed.specIds.indexOf(specId)
    ];
  assert.deepEqual([bitsFor(0, 32, 8), bitsFor(4, 32, 8), bitsFor(0, 32, 6), bitsFor(0, 8, 8)], [7, 6, 5, 3]);
});

test('a load is not merged across a store to a buffer that may be the same', ON_VULKAN, async () => {
  const source = 'kernel void k(global int *in, global int *out) { for (int i = 0; i < 4; i++) out[i] = 2 * in[i]; }';
  const device = await testDevice('vulkan');
  const both = device.buffer(Int32Array.of(1, 0, 0, 0, 0));
  await (await device.load(compileValid(bitcodeFrom(source, 0)).binary)).launch('k', { global: 1 }, [
    both,
    both.view(1),
  ]);
  assert.deepEqual([...(await both.read())], [1, 2, 4, 8, 16]);
});

test('work-items write the lanes of one local vector side by side', ON_VULKAN, async () => {
  const source = `
    kernel void k(global float4 *out) {
      local float tile[8] __attribute__((aligned(16)));
      int id = get_local_id(0);
      tile[7 - id] = id;
      barrier(CLK_LOCAL_MEM_FENCE);
      if (id < 2) out[id] = ((local float4 *)tile)[id];
    }`;
  const { binary } = compileValid(bitcodeFrom(source));
  assert.match(disassemble(binary), /OpTypeArray %v4float/);
  const [out] = await launch('vulkan', binary, [new Float32Array(8)], { global: 8, local: 8 });
  assert.deepEqual([...out], [7, 6, 5, 4, 3, 2, 1, 0]);
});

test(
  "a uniform value from a divergent loop does not reach a barrier's condition in WGSL",
  needsDriver('webgpu', 'clang-22'),
  async () => {
    const source = `
    kernel void k(global int *out, int n) {
      local int shared[4];
      int id = get_local_id(0), sum = 0;
      do sum += n * n; while (sum < 8 * id);
      shared[id] = sum;
      if (n * n == 4) barrier(CLK_LOCAL_MEM_FENCE);
      out[id] = shared[3 - id];
    }`;
    const [out] = await launch('webgpu', bitcodeFrom(source, 0), [new Int32Array(4), 2], { global: 4, local: 4 });
    assert.deepEqual([...out], [24, 16, 8, 4]);
  },
);

const TWICE = `target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %first = mul i32 %n, %n
  %second = mul i32 %n, %n
  %sum = add i32 %first, %second
  store i32 %sum, ptr addrspace(1) %out
  ret void
}`;

test('the optimizer is on for shaders and off for OpenCL, unless the option says otherwise', () => {
  const products = (target) =>
    [undefined, true, false].map(
      (optimizer) => disassemble(compile(TWICE, { target, optimizer }).binary).split('OpIMul').length - 1,
    );
  assert.deepEqual(products('vulkan1.3'), [1, 1, 2]);
  assert.deepEqual(products('opencl'), [2, 1, 2]);
});

test("'volute/webgpu' compiles as without the optimizer, and refuses to run it", () => {
  assert.deepEqual(compileSmall(TWICE).binary, compile(TWICE, { target: 'webgpu', optimizer: false }).binary);
  assert.throws(() => compileSmall(TWICE, { optimizer: true }), /the optimizer needs `compile` from 'volute'/);
});
