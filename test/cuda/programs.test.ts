// CUDA as people write it, through the package's headers.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { cudaArguments } from '../../src/front/cuda/clang-arguments.ts';
import { compile } from '../../src/index.ts';
import { DRIVERS, memoized } from '../builtins/kernels.ts';
import { launch, needsDriver, testDevice } from '../support/launch.ts';
import { needs, root, runTool } from '../support/tools.ts';

const programs = memoized((level = '-O2', clang = 'clang-22') =>
  runTool(clang, [
    ...cudaArguments({ headers: join(root, 'include') }),
    // As in a browser, where clang has no C or C++ library.
    ...['-nostdlibinc', level, '-c', '-emit-llvm', '-o', '-', join(root, 'test/cuda/programs.cu')],
  ]),
);

const range = (length) => Array.from({ length }, (_, index) => index);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

for (const driver of [...DRIVERS, 'webgpu', 'emulator']) {
  const options = needsDriver(driver, 'clang-22');
  const run = async (kernel, args, threads = 1, ir = programs()) =>
    (await launch(driver, ir, args, { kernel, kernels: [kernel], global: threads, local: threads })).map((argument) =>
      ArrayBuffer.isView(argument) ? [...argument] : argument,
    );

  test(`C++ overloads and vector types are nvcc's on ${driver}`, options, async () => {
    const [out] = await run('overloads', [new Int32Array(18), -1, 0.5]);
    assert.deepEqual(out, [5, -1, 2, 1, 4, 3, 4, 4, 8, 0, 1, 1, 16, 12, 2, 16, 3, 5]);
  });

  test(`the integer functions work on ${driver}`, options, async () => {
    const [out] = await run('integers', [Int32Array.of(...Array(14).fill(0), 77, 0x00090001), 1]);
    assert.deepEqual(out.slice(0, 14), [3, 7, 5, 64, 1, 16, 11, 1, 0, 7, 0, 255, 77, 9]);
  });

  test(`complex numbers and asynchronous copies work on ${driver}`, options, async () => {
    assert.deepEqual(await run('complexes', [Float32Array.of(2, 2, 8, 99)]), [[2, -2, 16, 0]]);
  });

  test(`the atomic functions work on ${driver}`, options, async () => {
    const results = await run('atomics', [new Uint32Array(3), new Float32Array(2), new Uint16Array(4)], 16);
    assert.deepEqual(results, [
      [6, 15, 7 << 16],
      [8, 32],
      [0x4c00, 0xd000, 0, 0x4800],
    ]);
  });

  test(`half and bfloat16 work on ${driver}`, options, async () => {
    for (const type of ['__half', '__nv_bfloat16']) {
      const [out] = await run(`smallFloats<${type}, ${type}2>`, [new Float32Array(17), 3, Number.NaN]);
      assert.deepEqual(out, [13, 1.5, -3, 10, 1, 0, 3, 1, 5, -8, 0.25, 1, 0xffff, 11.75, 3, 255, 1], type);
    }
  });

  test(`tiles of a block work on ${driver}`, options, async () => {
    const [out] = await run('tiles', [Int32Array.from(range(64 * 13))], 64);
    const expected = range(64).flatMap((rank) => {
      const first = rank & ~7;
      const ofTile = [(rank % 32) >> 3, 4, first + 2, 0x22, first + 7, first * 4 + 14, (rank % 8) + 1];
      return [...ofTile, (rank % 32) * 2, rank * 100 + 64, (rank % 4) * 100 + 4, 63 - rank, rank ^ 1];
    });
    assert.deepEqual(out.slice(64), expected);
  });

  test(`groups of any lanes work on ${driver}`, options, async () => {
    const [out] = await run('partitions', [new Int32Array(32 * 6)], 32);
    const expected = range(32).flatMap((rank) => {
      const peers = range(32).filter((other) => other % 3 === rank % 3);
      const half = peers.filter((other) => other < 16 === rank < 16);
      const next = rank + 3 < 32 ? rank + 3 : rank;
      return [peers.length, peers.indexOf(rank), next, sum(peers), 3, half.indexOf(rank) * 100 + half.length];
    });
    assert.deepEqual(out, expected);
  });

  test(`the host writes and reads variables on ${driver}`, options, async () => {
    const program = await (await testDevice(driver)).load(programs(), { kernels: ['variables'] });
    const out = new Float32Array(3);
    program.write('gains', Float32Array.of(20), 1);
    program.write('letters', Int8Array.of(0, 0, 100));
    await program.launch('variables', { global: 3, local: 3 }, [out]);
    assert.deepEqual([...out], [101, 120, 103]);
    assert.deepEqual([...(await program.read('totals::count', Int32Array))], [13]);
    assert.throws(
      () => program.write('gains', new Float32Array(4)),
      /16 bytes from byte 0 do not lie in variable 'gains'/,
    );
    assert.throws(() => program.write('gain', out), /no variable 'gain'.*'gains'/);
    await assert.rejects(program.read('letters', Int16Array), /its 3 bytes/);
    program.dispose();
  });

  for (const level of ['-O0', '-O2']) {
    test(`texture and surface objects are images at ${level} on ${driver}`, options, async () => {
      const device = await testDevice(driver);
      const plane = device.image({ width: 2, height: 1, channels: 'rgba', type: 'f32' }, Float32Array.from(range(8)));
      const cube = device.image(
        { width: 1, height: 1, layers: 6, channels: 'r', type: 'f32' },
        Float32Array.from(range(6)),
      );
      const line = device.image({ width: 2, buffer: true, channels: 'r', type: 'i16' }, Int16Array.of(4, -5));
      const sampler = { filter: 'linear', addressing: 'clamp-to-edge' };
      const args = [plane, sampler, new Float32Array(5), cube, { ...sampler, normalized: true }, line];
      assert.deepEqual((await run('textures', args, 1, programs(level)))[2], [3, 3, 3, -5, 0]);

      const shape = { width: 2, height: 1, channels: 'rgba', type: 'u8' };
      const to = device.image(shape);
      await run('surfaces', [device.image(shape, Uint8Array.from(range(8))), to], 3, programs(level));
      assert.deepEqual([...(await to.read())], [7, 6, 5, 4, 7, 6, 5, 4]);
    });
  }
}

for (const target of ['opencl', 'vulkan1.3']) {
  test(`reflection has source names, element types and variables for ${target}`, needs('clang-22'), () => {
    const { entryPoints, variables } = compile(programs(), {
      target,
      kernels: ['plain', 'smallFloats', 'variables'],
    }).reflection;
    assert.deepEqual(
      Object.fromEntries(
        entryPoints.map((entry) => [entry.sourceName ?? entry.name, entry.arguments.map(({ type }) => type)]),
      ),
      {
        'smallFloats<__half, __half2>': ['f32', 'f32', 'f32'],
        'smallFloats<__nv_bfloat16, __nv_bfloat162>': ['f32', 'f32', 'f32'],
        variables: ['f32'],
        plain: ['u8', 'f64x2', 'struct', undefined, 'f16', 'i32'],
      },
    );
    assert.deepEqual(
      variables.map(({ name, sourceName = name, type, size }) => [sourceName, type, size]),
      [
        ['gains', 'f32', 12],
        ['totals::count', 'i32', 4],
        ['letters', 'i8', 3],
      ],
    );
  });
}

test('the headers work with clang 14, which has no half of its own', needsDriver('vulkan', 'clang-14'), async () => {
  const kernel = 'smallFloats<__half, __half2>';
  const [out] = await launch('vulkan', programs('-O2', 'clang-14'), [new Float32Array(17), 3, 0], {
    kernel,
    kernels: [kernel],
  });
  assert.deepEqual([...out.subarray(0, 6)], [13, 1.5, -3, 10, 1, 0]);
});
