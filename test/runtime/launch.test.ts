import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, describe, test } from 'node:test';
import { openDevice } from '../../src/runtime/index.ts';
import { needsDriver, testDevice } from '../support/launch.ts';
import { findTool } from '../support/tools.ts';
import { bitcode, lazy, shader } from './support.ts';

const source = readFileSync(new URL('kernels.cl', import.meta.url), 'utf8');
const kernels = lazy(() => bitcode(source));
const counting = (length) => Uint16Array.from({ length }, (_, index) => index);

const WAYS = {
  'IR on Vulkan': ['vulkan', (device) => device.load(kernels())],
  'IR on OpenCL': ['intel', (device) => device.load(kernels())],
  'IR on the emulator': ['emulator', (device) => device.load(kernels())],
  'source on OpenCL': ['intel', (device) => device.loadSource(source)],
};

for (const [way, [driver, load]] of Object.entries(WAYS)) {
  describe(way, needsDriver(driver, 'clang-22'), () => {
    const loaded = lazy(async () => {
      const device = await testDevice(driver);
      return { device, program: await load(device) };
    });
    const scenario = (name, body) => test(name, async () => body(await loaded()));

    scenario('typed arrays receive the results', async ({ program }) => {
      const whole = Float32Array.of(9, 10, 20, 30, 9);
      await program.launch('saxpy', { global: 3 }, [2, Float32Array.of(1, 2, 3), whole.subarray(1, 4)]);
      assert.deepEqual([...whole], [9, 12, 24, 36, 9]);
      await program.launch('saxpy', { global: 5 }, [1, whole, whole]);
      assert.deepEqual([...whole], [18, 24, 48, 72, 18]);
    });

    scenario('writes, launches and reads happen in the order queued', async ({ device, program }) => {
      const source = Float32Array.of(1, 2, 3, 4);
      using x = device.buffer(source);
      using y = device.buffer(Float32Array, 4);
      source.fill(100);
      program.launch('saxpy', { global: 4 }, [1, x, y]);
      const early = y.read();
      x.write(Float32Array.of(10), 2);
      for (let count = 0; count < 1200; count++) program.launch('saxpy', { global: 4 }, [1, x, y]);
      x.dispose();
      assert.deepEqual([...(await y.read(1, 2))], [2402, 12003]);
      assert.deepEqual([...(await early)], [1, 2, 3, 4]);
    });

    scenario('a large buffer goes there and back', async ({ device, program }) => {
      const data = Float32Array.from({ length: 300_000 }, (_, index) => index);
      using buffer = device.buffer(data);
      program.launch('saxpy', { global: data.length }, [1, buffer, buffer]);
      assert.deepEqual(
        await buffer.read(),
        data.map((value) => 2 * value),
      );
    });

    scenario('scalars, vectors and structs arrive', async ({ program }) => {
      const record = new DataView(new ArrayBuffer(32));
      record.setInt8(0, -7);
      record.setBigInt64(8, 2n ** 40n, true);
      record.setFloat32(24, 0.25, true);
      const out = new Float64Array(10);
      const args = [out, -3, 65535, -5, 2n ** 60n + 256n, 0.1, [1, 2, 3.5], Uint8Array.of(1, 2, 3, 200), record];
      await program.launch('values', { global: 1 }, args);
      assert.deepEqual([...out], [-3, 65535, -5, 2 ** 52 + 1, 0.1, 3.5, 200, -7, 2 ** 40, 0.25]);
    });

    scenario('each queued launch keeps its own large argument', async ({ device, program }) => {
      using out = device.buffer(Int32Array, 3);
      const words = new Int32Array(100);
      for (const index of [0, 1, 2])
        program.launch('large', { global: 1 }, [out, words.fill(index, 0, 1).fill(7 * index + 1, 99)]);
      assert.deepEqual([...(await out.read())], [1, 8, 15]);
    });

    scenario('offsets and local sizes are those of the launch', async ({ program }) => {
      const out = new Int32Array(4);
      await program.launch('ids', { global: [2, 2], local: [1, 2], offset: [3, 5] }, [out]);
      assert.deepEqual([...out], [2153, 2154, 2163, 2164]);
      await program.launch('ids', { global: 4, local: 4 }, [out]);
      assert.deepEqual([...out], [1400, 1401, 1402, 1403]);
      const groups = new Int32Array(8);
      await program.launch('fixed', { global: 8 }, [groups]);
      assert.deepEqual([...groups], [0, 0, 0, 0, 1, 1, 1, 1]);
    });

    scenario('local memory has the size of the launch', async ({ program }) => {
      for (const [local, expected] of [
        [2, [2, 1, 4, 3]],
        [4, [4, 3, 2, 1]],
      ]) {
        const args = [Int32Array.of(1, 2, 3, 4), { localBytes: 4 * local }];
        await program.prepare('reverse', { global: 4, local }, args);
        await program.launch('reverse', { global: 4, local }, args);
        assert.deepEqual([...args[0]], expected);
      }
    });

    scenario('null pointers and program-scope constants work', async ({ program }) => {
      const out = new Int32Array(2);
      await program.launch('optional', { global: 1 }, [out, null]);
      assert.equal(out[0], -1);
      await program.launch('constants', { global: 1 }, [out, 1]);
      assert.deepEqual([...out], [3, 7]);
    });

    scenario('an image is written by one launch and read by the next', async ({ device, program }) => {
      const shape = { width: 2, height: 2, channels: 'r' };
      using first = device.image({ ...shape, type: 'unorm8' }, Uint8Array.of(0, 255, 51, 102));
      using second = device.image(shape);
      using third = device.image({ ...shape, type: 'unorm16' });
      assert.deepEqual([...(await second.read())], [0, 0, 0, 0]);
      program.launch('invert', { global: [2, 2] }, [first, second]);
      program.launch('invert', { global: [2, 2] }, [second, third]);
      assert.deepEqual([...(await third.read())], [0, 65535, 51 * 257, 102 * 257]);
    });

    scenario('samplers filter and address', async ({ device, program }) => {
      using image = device.image({ width: 2, height: 1, channels: 'r' }, Float32Array.of(10, 20));
      const sample = async (sampler, x) => {
        const out = new Float32Array(1);
        await program.launch('sample', { global: 1 }, [image, sampler, [x, 0.5], out]);
        return out[0];
      };
      assert.equal(await sample({ filter: 'linear' }, 1), 15);
      assert.equal(await sample({ filter: 'nearest' }, 7), 20);
      assert.equal(await sample({ filter: 'nearest', addressing: 'clamp' }, 7), 0);
      assert.equal(await sample({ filter: 'nearest', addressing: 'repeat', normalized: true }, 1.25), 10);
      assert.equal(await sample({ filter: 'nearest', addressing: 'mirrored-repeat', normalized: true }, 1.25), 20);
    });

    scenario('every kind of image is laid out as its data', async ({ device, program }) => {
      const image = (shape, length) => device.image({ channels: 'r', type: 'u16', ...shape }, counting(length));
      const images = [
        image({ width: 2 }, 2),
        image({ width: 3, buffer: true }, 3),
        image({ width: 2, layers: 3 }, 6),
        image({ width: 2, height: 2, layers: 2 }, 8),
        image({ width: 3, height: 2, depth: 2 }, 12),
        image({ width: 6, buffer: true }, 6),
      ];
      program.launch('every_image', { global: 1 }, images);
      assert.deepEqual([...(await images[5].read())], [1, 2, 5, 6, 7, 1]);
      assert.deepEqual(await images[3].read(), counting(8));
    });

    scenario(
      'the event loop runs while the device works, and its clock counts the work',
      async ({ device, program }) => {
        using out = device.buffer(Uint32Array, 4096);
        let turns = 0;
        const timer = setInterval(() => turns++, 1);
        const start = performance.now();
        const ms = await device.time(() => program.launch('spin', { global: 4096 }, [out, 30_000]));
        clearInterval(timer);
        assert.ok(turns > 0);
        assert.ok(ms > 0 && ms <= performance.now() - start, `${ms}`);
      },
    );
  });
}

describe('Vulkan alone', needsDriver('vulkan', 'clang-22', 'glslang'), () => {
  test('a shader takes its bindings in order, push constants and specialization constants', async () => {
    const device = await testDevice('vulkan');
    const module = shader(`
      layout(local_size_x = 2) in;
      layout(constant_id = 3) const float scale = 1.0;
      layout(constant_id = 4) const bool negate = false;
      layout(push_constant) uniform P { float bias; };
      layout(set = 2, binding = 0) buffer Out { float result[]; };
      layout(set = 0, binding = 5) uniform In { vec4 given; };
      void main() { uint i = gl_GlobalInvocationID.x; result[i] = (negate ? -scale : scale) * given[i] + bias; }`);
    using program = await device.load(module, { specConstants: { scale: 3, 4: true } });
    using given = device.buffer(Float32Array.of(1, 2, 3, 4));
    // More sets than one descriptor pool holds.
    const outs = Array.from({ length: 100 }, () => device.buffer(Float32Array, 4));
    for (const [index, out] of outs.entries())
      program.launch('main', { global: 4, pushConstants: Float32Array.of(index) }, [given, out]);
    assert.deepEqual([...(await outs[99].read())], [96, 93, 90, 87]);
    assert.deepEqual([...(await outs[0].read())], [-3, -6, -9, -12]);
  });

  test("a specialization constant may decide a shader's group size", async () => {
    const module = shader(`
      layout(local_size_x_id = 7) in;
      layout(binding = 0) buffer Out { uint groups[]; };
      void main() { groups[gl_GlobalInvocationID.x] = gl_WorkGroupID.x + 1; }`);
    using program = await (await testDevice('vulkan')).load(module, { specConstants: { 7: 2 } });
    const groups = new Uint32Array(8);
    await program.launch('main', { global: 4 }, [groups]);
    assert.deepEqual([...groups], [1, 1, 2, 2, 0, 0, 0, 0]);
  });

  test('printf gives the text that C gives', async () => {
    const printer = bitcode(`kernel void k(int n, float x) {
      printf("%d %05u %#x %hhd %ld|%-4s|%c %%\\n", -n, n, 255, 200, -5000000000L, "é", 'z');
      printf("%.2f %e %g %v4hld %2.1v2hlf\\n", x, x, 1e-5f, (int4)(1, -2, 3, n), (float2)(x, 2));
    }`);
    let text = '';
    using program = await (await testDevice('vulkan')).load(printer, { print: (part) => (text += part) });
    const expected = '-42 00042 0xff -56 -5000000000|é  |z %\n1.50 1.500000e+00 1e-05 1,-2,3,42 1.5,2.0\n';
    program.launch('k', { global: 1 }, [42, 1.5]);
    await program.launch('k', { global: 1 }, [42, 1.5]);
    await program.launch('k', { global: 1 }, [42, 1.5]);
    assert.equal(text, expected.repeat(3));
  });
});

for (const [driver, api] of [
  ['vulkan', 'vulkan'],
  ['intel', 'opencl'],
]) {
  test(`disposing a device on ${api} lets queued work finish`, needsDriver(driver, 'clang-22'), async () => {
    const device = await openDevice({ api });
    const program = await device.load(kernels());
    const buffer = device.buffer(Float32Array.of(1, 2));
    const pending = [
      program.prepare('spin', { global: 1 }, [null, 1]),
      program.launch('saxpy', { global: 2 }, [1, buffer, buffer]),
    ];
    const result = buffer.read();
    await device.dispose();
    await Promise.all(pending);
    assert.deepEqual([...(await result)], [2, 4]);
    assert.ok(program.disposed && buffer.disposed);
    assert.throws(() => device.buffer(Float32Array, 1), /the device has been disposed/);
    await device.dispose();
  });
}

// So that the validation layer can tell whether every handle was freed.
after(async () => findTool('lavapipe') && (await testDevice('vulkan')).dispose());
