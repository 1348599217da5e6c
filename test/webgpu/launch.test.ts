// Kernels through WGSL on Dawn.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { compile } from '../../src/index.ts';
import { openDevice } from '../../src/runtime/index.ts';
import { bitcode, lazy, refusal } from '../runtime/support.ts';
import { launch, needsDriver, testDevice } from '../support/launch.ts';

const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');
const source = lazy(() =>
  bitcode(`#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n${read('kernels.cl')}`, 'CL2.0'),
);
const portable = lazy(() => compile(source(), { target: 'webgpu' }));
const traps = lazy(() => compile(read('traps.ll'), { target: 'webgpu' }));

describe('on Dawn', needsDriver('webgpu', 'clang-22'), () => {
  const loaded = lazy(async () => {
    const device = await testDevice('webgpu');
    return { device, program: await device.load(portable()) };
  });
  const scenario = (name, body) => test(name, async () => body(await loaded()));

  for (const [kernel, expected, specConstants] of [
    ['constants', [0x7f800000, 0x80000000, 2 ** 32 - 3, 0x40000000]],
    ['leaving', [1, 113]],
    ['swapping', [2, 1]],
    ['rounding', [0x40400000]],
    ['specialized', [2]],
    ['specialized', [0x80000003], { 1: -3 }],
  ]) {
    test(`traps.ll: ${kernel}`, async () => {
      const [out] = await launch('webgpu', traps(), [new Uint32Array(expected.length), 1], { kernel, specConstants });
      assert.deepEqual([...out], expected);
    });
  }

  scenario('one buffer is passed twice', async ({ device, program }) => {
    using data = device.buffer(Float32Array.of(1, 2, 3, 4));
    program.launch('shift', { global: 1 }, [data, data]);
    assert.deepEqual([...(await data.read())], [2, 2, 3, 4]);
    program.launch('shift', { global: 1 }, [data.view(1), data]);
    assert.deepEqual([...(await data.read())], [2, 2, 3, 3]);
  });

  scenario('one buffer is vectors, words and atomics at once', async ({ device, program }) => {
    using data = device.buffer(Uint32Array, 8);
    program.launch('mixed_views', { global: 1 }, [data.as(Float32Array), data, data.as(Int32Array)]);
    assert.deepEqual([...(await data.read(4, 2))], [0x40000000, 128]);
  });

  scenario('twelve buffers take eight bindings, even where two are one', async ({ device, program }) => {
    assert.equal(program.entryPoints.find(({ name }) => name === 'many').abi.buffers.length, 8);
    const buffers = Array.from({ length: 12 }, (_, index) => device.buffer(Int32Array.of(index + 1)));
    program.launch('many', { global: 1 }, buffers.with(0, buffers[11]));
    const values = await Promise.all(buffers.map(async (buffer) => (await buffer.read())[0]));
    assert.deepEqual(values, [1, 7701, 3, 4, 5, 6, 7, 8, 9, 10, 7700, 77]);
  });

  scenario('an axis has more than 65,535 groups', async ({ program }) => {
    const out = new Uint32Array(3);
    await program.launch('place', { global: 140_000, local: 2 }, [out]);
    assert.deepEqual([...out], [69_999, 70_000, 140_000]);
  });

  scenario('local memory is sized at each launch', async ({ program }) => {
    for (const size of [3, 64]) {
      const data = Int32Array.from({ length: size }, (_, index) => index);
      await program.launch('rotate_group', { global: size, local: size }, [data, { localBytes: 4 * size }]);
      assert.deepEqual([data[0], data[size - 2], data[size - 1]], [1, size - 1, 0]);
    }
  });

  scenario('names that WGSL reserves are changed, and others kept', async ({ program }) => {
    const data = Int32Array.of(1, 2);
    await program.launch('filter', { global: 1 }, [data, 2, 10, 4]);
    assert.equal(data[0], 31);
    assert.match(new TextDecoder().decode(portable().binary), /args\w*\.größe/);
  });

  scenario('images keep their formats', async ({ device, program }) => {
    const input = device.image({ width: 2, height: 1, channels: 'rg', type: 'unorm8' }, Uint8Array.of(0, 255, 255, 0));
    for (const [format, expected] of [
      [{ type: 'unorm8' }, [255, 0, 255, 0, 0, 255, 255, 0]],
      [{ channels: 'r' }, [1, 0]],
    ]) {
      const output = device.image({ width: 2, height: 1, ...format });
      program.launch('invert', { global: [2, 1] }, [input, output]);
      assert.deepEqual([...(await output.read())], expected);
    }
    const rows = device.image({ width: 2, layers: 3, channels: 'r', type: 'i16' }, Int16Array.of(1, 2, 3, 4, 5, -6));
    const volume = device.image({ width: 2, height: 1, depth: 3, channels: 'r', type: 'i32' });
    program.launch('layers', { global: [2, 3] }, [rows, volume]);
    assert.deepEqual([...(await volume.read())], [-3, -6, -9, -12, -15, 18]);
  });

  scenario('what WebGPU cannot do is refused by name', async ({ device, program }) => {
    const [plain, narrow] = [{}, { channels: 'r', type: 'unorm8' }].map((format) =>
      device.image({ width: 1, height: 1, ...format }),
    );
    const invert = (args) => () => program.launch('invert', { global: 1 }, args);
    assert.throws(invert([plain, narrow]), refusal(/'out'.* cannot write r images of unorm8/));
    assert.throws(invert([plain, plain]), refusal(/'out'.* is passed twice and written/));
    assert.throws(() => device.image({ width: 1 << 20 }), refusal(/over the device's limit/));
    await assert.rejects(device.load(compile(source(), { target: 'vulkan1.3' })), refusal(/the target 'webgpu'/));
  });

  scenario('an error of WebGPU names the kernel, and spares other work', async ({ device, program }) => {
    const broken = await device.load(
      new TextDecoder().decode(portable().binary).replace('workgroupBarrier', 'missing'),
    );
    using data = device.buffer(Float32Array.of(1, 2, 3));
    program.launch('shift', { global: 1 }, [data, data]);
    const failing = broken.launch('rotate_group', { global: 1 }, [null, { localBytes: 4 }]);
    await assert.rejects(failing, refusal(/could not build kernel 'rotate_group'.*missing/s));
    assert.deepEqual([...(await data.read())], [2, 2, 3]);
  });

  scenario("a fault of the application's buffer names the kernel", async ({ device: { gpuDevice } }) => {
    const device = await openDevice({ gpuDevice });
    const program = await device.load(portable());
    const made = (size) => gpuDevice.createBuffer({ size, usage: 128, mappedAtCreation: true });
    const launchOn = (buffer) => program.launch('shift', { global: 1 }, [buffer, Float32Array.of(1, 2)]);
    await assert.rejects(launchOn(device.adopt(made(8), Float32Array)), refusal(/run kernel 'shift'.*mapped/));
    assert.throws(() => launchOn(made(8)), refusal(/but got an instance of GPUBuffer/));
    assert.throws(() => device.adopt(made(0), Float32Array), refusal(/one or more whole words/));
    await device.dispose();
  });

  test('a private array that Dawn cannot build is refused where it is compiled', () => {
    const ir = bitcode('kernel void k(global int *x) { int p[16385]; p[x[0]] = 1; x[0] = p[x[1]]; }');
    assert.throws(() => compile(ir, { target: 'webgpu' }), refusal(/private array of 65540 bytes is over/));
  });

  scenario('printf keeps its order, and variables their values', async ({ device }) => {
    let text = '';
    using program = await device.load(portable(), { print: (part) => (text += part) });
    program.launch('greet', { global: 1 }, [10]);
    await program.launch('greet', { global: 1 }, [20]);
    await program.launch('greet', { global: 1 }, [30]);
    assert.equal(text, 'call 10\ncall 21\ncall 32\n');
  });

  scenario("sub-groups are the device's own where it has them", async ({ device }) => {
    const native = compile(source(), { target: device.info.description, kernels: ['scans'] });
    assert.deepEqual([native.reflection.extensions, portable().reflection.extensions], [['subgroups'], []]);
    for (const module of [native, portable()]) {
      const [out] = await launch('webgpu', module, [new Int32Array(12)], { kernel: 'scans', global: 4, local: 4 });
      assert.deepEqual([...out], [-3, -3, -3, -3, 0, -3, -1, -1, 2, 2, 2, 2]);
    }
  });

  scenario("an application's device and buffers are shared", async ({ device: owner }) => {
    const { gpuDevice } = owner;
    const [MAP_READ, COPY_SRC, COPY_DST, STORAGE] = [1, 4, 8, 128];
    const theirs = gpuDevice.createBuffer({ size: 12, usage: STORAGE | COPY_SRC });
    const seen = gpuDevice.createBuffer({ size: 20, usage: MAP_READ | COPY_DST });
    const device = await openDevice({ gpuDevice });
    const [adopted, ours] = [device.adopt(theirs, Float32Array), device.buffer(Float32Array.of(5, 6, 7)).view(1)];
    (await device.load(portable())).launch('shift', { global: 1 }, [adopted, ours]);
    const encoder = gpuDevice.createCommandEncoder();
    encoder.copyBufferToBuffer(theirs, 0, seen, 0, 12);
    encoder.copyBufferToBuffer(ours.gpuBuffer, ours.byteOffset, seen, 12, 8);
    gpuDevice.queue.submit([encoder.finish()]);
    assert.throws(() => adopted.write(Float32Array.of(1)), refusal(/without the usage COPY_DST/));
    await device.dispose();
    await seen.mapAsync(MAP_READ);
    assert.deepEqual([...new Float32Array(seen.getMappedRange())], [7, 0, 7, 6, 7]);
  });
});
