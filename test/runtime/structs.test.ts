import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { compile } from '../../src/index.ts';
import { compileSource } from '../../src/source/node/index.ts';
import { clangArguments } from '../support/corpus.ts';
import { needsDriver, testDevice } from '../support/launch.ts';
import { needs, runTool } from '../support/tools.ts';
import { bitcode, DRIVERS, lazy, refusal } from './support.ts';

const textOf = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');
const openCl = lazy(() => compileSource(textOf('structs.cl')));
const cuda = lazy(() => compileSource(textOf('structs.cu')));

const SETTINGS = {
  small: -1,
  large: 5n << 60n,
  scale: 2,
  mode: 1,
  grid: [[0, 0, 0], Int16Array.of(0, 0, 10)],
  corner: { position: [1, 2, 3], tag: 0 },
  number: 0.5,
};
const TIGHT = [0, 100].map((second) => ({ first: 0, second }));

for (const driver of DRIVERS) {
  describe(`on ${driver}`, needsDriver(driver, 'clang-22'), () => {
    const loaded = lazy(async () => (await testDevice(driver)).load(await openCl()));

    test('structs are passed, written and read as objects', async () => {
      const [device, program] = [await testDevice(driver), await loaded()];
      using points = device.buffer(program.structType('step', 'points'), 3);
      points.fill({ position: [1, 1, 1], tag: 1 });
      points.write([{ position: [10, 20, 30], tag: 2 }], 2);
      program.launch('step', { global: 1 }, [points.view(2), SETTINGS, TIGHT]);
      assert.deepEqual(await points.read(1), [
        { position: [1, 1, 1], tag: 1 },
        { position: [20.5, 41, 61.5], tag: 117 },
      ]);
      const array = [{ position: [0, 0, 0], tag: 0 }];
      await program.launch('step', { global: 1 }, [array, SETTINGS, TIGHT]);
      assert.deepEqual(array, [{ position: [0.5, 1, 1.5], tag: 115 }]);
    });

    test("a C++ class has its base's fields, bit-fields and halves", async () => {
      using program = await (await testDevice(driver)).load(await cuda());
      const items = [{ id: 1000, weight: 1.5, isLive: false, low: -2, high: 300 }];
      await program.launch('update', { groups: 1, local: 1 }, [items, { x: 0, y: 3 }]);
      assert.deepEqual(items, [{ id: 1298, weight: 4.5, isLive: true, low: -4, high: 300 }]);
    });
  });
}

test('a wrong field is named', needsDriver('emulator', 'clang-22'), async () => {
  const device = await testDevice('emulator');
  using program = await device.load(await openCl());
  const { scale, ...rest } = SETTINGS;
  const point = SETTINGS.corner;
  for (const [args, message] of [
    [
      [[point], { ...rest, scael: scale }, TIGHT],
      /argument 2 \('settings'\) .* lacks the field 'scale', and has 'scael'/,
    ],
    [
      [[point], { ...SETTINGS, corner: { ...point, tag: 256 } }, TIGHT],
      /corner.tag of argument 2 .* type u8, but got 256/,
    ],
    [[[point, { ...point, position: [1] }], SETTINGS, TIGHT], /\[1\].position of argument 1 .* takes 3 values/],
    [[device.buffer(program.structType('step', 2), TIGHT), SETTINGS, TIGHT], /array of Point, but got a Tight buffer/],
  ]) {
    assert.throws(() => program.launch('step', { global: 1 }, args), refusal(message));
  }
});

test('IR text and old bitcode give the same layouts, on every target', needs('clang-22', 'clang-15'), async () => {
  const structsIn = (ir, target) =>
    compile(ir, { target }).reflection.entryPoints[0].arguments.map(({ struct }) => struct);
  const expected = structsIn((await openCl()).ir, 'opencl');
  const flags = clangArguments(2, ['-cl-std=CL1.2', '-g', '-x', 'cl', '-', '-o', '-']);
  assert.deepEqual(structsIn(runTool('clang-22', [...flags, '-S'], textOf('structs.cl')), 'vulkan1.3'), expected);
  assert.deepEqual(structsIn(runTool('clang-15', flags, textOf('structs.cl')), 'webgpu'), expected);
  assert.deepEqual(structsIn(compile((await openCl()).ir).binary, 'vulkan1.3'), expected);
});

test("without debug information a struct's fields are numbered", needsDriver('vulkan', 'clang-22'), async () => {
  const source =
    'typedef struct { int a; float b[2]; } S; kernel void k(global float *out, S s) { *out = s.a + s.b[1]; }';
  using program = await (await testDevice('vulkan')).load(bitcode(source));
  const out = new Float32Array(1);
  await program.launch('k', { global: 1 }, [out, { field0: 3, field1: [0, 0.5] }]);
  assert.equal(out[0], 3.5);
});

test("through the driver's own compiler, a typedef is what it stands for", needsDriver('intel'), async () => {
  using program = await (await testDevice('intel')).loadSource(
    `typedef REAL real; typedef uint2 pair; typedef enum { A, B } choice; typedef struct { int n; } box;
    kernel void k(global real *out, real a, const pair b, choice c, box d) { *out = a + b.y + c + d.n; } // end`,
    { buildOptions: '-DREAL=float' },
  );
  const out = new Float32Array(1);
  await program.launch('k', { global: 1 }, [out, 0.5, [0, 20], 1, Int32Array.of(300)]);
  assert.equal(out[0], 321.5);
  assert.equal(program.entryPoints.length, 1);
  assert.throws(
    () => program.launch('k', { global: 1 }, [out, 0, [0, 0], 0, new Int32Array(2)]),
    refusal(/the 4 bytes/),
  );
});
