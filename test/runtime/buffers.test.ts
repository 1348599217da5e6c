import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { fromHalf, toHalf } from '../../src/runtime/index.ts';
import { needsDriver, testDevice } from '../support/launch.ts';
import { bitcode, DRIVERS, lazy, refusal } from './support.ts';

const kernels = lazy(() => bitcode(readFileSync(new URL('buffers.cl', import.meta.url))));
const counting = (length) => Int32Array.from({ length }, (_, index) => index);
const contents = async (buffer) => [...(await buffer.read())];

for (const driver of DRIVERS) {
  describe(`on ${driver}`, needsDriver(driver, 'clang-22'), () => {
    const loaded = lazy(async () => {
      const device = await testDevice(driver);
      return { device, program: await device.load(kernels()) };
    });
    const scenario = (name, body) => test(name, async () => body(await loaded()));

    scenario('views of one buffer are arguments, at any element', async ({ device, program }) => {
      for (const step of [1024, 3]) {
        using whole = device.buffer(counting(3 * step + 3));
        const [a, b, out] = [1, 2, 3].map((part) => whole.view(part * step, 3));
        program.launch('add', { global: 2 }, [out.view(1), a, b]);
        assert.deepEqual(await contents(out), [3 * step, 3 * step, 3 * step + 2]);
        a.write(Int32Array.of(-1), 1);
        assert.deepEqual([...(await whole.read(step, 3))], [step, -1, step + 2]);
        await program.launch('ends', { global: 0 }, [whole.view(whole.length), whole]);
      }
    });

    scenario('a view and its buffer are the same memory in one launch', async ({ device, program }) => {
      using whole = device.buffer(Int32Array, 4);
      program.launch('through', { global: 1 }, [whole.view(2), whole]);
      assert.deepEqual(await contents(whole), [8, 0, 7, 0]);
    });

    scenario('a view is checked, and ends with its buffer', async ({ device, program }) => {
      const whole = device.buffer(Int32Array, 9);
      const view = whole.view(4, 4);
      assert.throws(() => view.view(2, 3), refusal(/3 elements from 2 do not lie in a buffer of 4/));
      assert.throws(() => whole.as(Float64Array), refusal(/36 bytes from byte 0 are not whole/));
      assert.throws(() => program.launch('wide', { global: 1 }, [whole.view(1)]), refusal(/aligned to 16 bytes/));
      whole.view().dispose();
      program.launch('wide', { global: 1 }, [view]);
      assert.deepEqual(await contents(view.as(Uint8Array).view(3, 3)), [0, 2, 0]);
      whole.dispose();
      assert.throws(() => program.launch('wide', { global: 1 }, [view]), refusal(/has been disposed/));
      assert.throws(() => device.buffer(Float32Array), refusal(/Float32Array needs a length/));
    });

    scenario('copies and fills take any bytes, and may overlap', async ({ device }) => {
      const expected = Uint8Array.from({ length: 300_001 }, (_, index) => index % 251);
      using buffer = device.buffer(expected);
      using other = device.buffer(Uint8Array.of(1, 2, 3, 4, 5));
      buffer.copyFrom(buffer.view(1, 1000), 6);
      expected.copyWithin(6, 1, 1001);
      buffer.copyFrom(other.view(1, 3), 3);
      expected.set([2, 3, 4], 3);
      buffer.fill(9, 2001, 280_002);
      expected.fill(9, 2001, 282_003);
      assert.deepEqual(await buffer.read(), expected);
      using wide = device.buffer(BigInt64Array, 3);
      wide.fill(-2n, 1);
      assert.deepEqual(await contents(wide), [0n, -2n, -2n]);
      assert.throws(() => wide.fill(1), refusal(/filled with a bigint/));
      assert.throws(() => wide.copyFrom(other), refusal(/from a BigInt64Array buffer/));
    });

    scenario('memory that is used again is zeroed', async ({ device }) => {
      device.buffer(counting(50)).dispose();
      await device.finish();
      using buffer = device.buffer(Int32Array, 50);
      assert.deepEqual(await buffer.read(), new Int32Array(50));
    });

    scenario('half data is written and read as numbers', async ({ program }) => {
      const data = toHalf([1, -0.3, 65504]);
      await program.launch('halve', { global: 3 }, [data]);
      assert.deepEqual([...fromHalf(data)], [0.5, -0.1500244140625, 32752]);
    });

    scenario('an array that the kernel leaves alone is not copied back', async ({ program }) => {
      const [input, out] = [Int32Array.of(1, 2), new Int32Array(2)];
      const done = program.launch('add', { global: 2 }, [out, input, input]);
      input.fill(9);
      await done;
      assert.deepEqual([...input, ...out], [9, 9, 2, 4]);
    });

    scenario('arrays that overlap each keep their results', async ({ program }) => {
      const whole = counting(4);
      await program.launch('ends', { global: 1 }, [whole.subarray(2), whole]);
      assert.deepEqual([...whole], [200, 1, 100, 3]);
    });

    scenario('an array that is transferred away fails its launch alone', async ({ program }) => {
      const [lost, kept] = [new Int32Array(1 << 20), new Int32Array(1)];
      const done = program.launch('ends', { global: 1 }, [lost, kept]);
      structuredClone(lost.buffer, { transfer: [lost.buffer] });
      await assert.rejects(done, refusal(/argument 1 \('first'\) .* was transferred/));
      assert.equal(kept[0], 200);
      await program.launch('add', { global: 1 }, [kept, kept, kept]);
      assert.equal(kept[0], 400);
    });

    scenario('a signal ends a wait, and the device goes on', async ({ device, program }) => {
      using buffer = device.buffer(Int32Array.of(1));
      const [controller, array] = [new AbortController(), new Int32Array(1)];
      const { signal } = controller;
      const waits = [
        program.launch('add', { global: 1, signal }, [array, buffer, buffer]),
        device.finish({ signal }),
        buffer.read({ signal }),
      ];
      controller.abort();
      waits.push(program.launch('add', { global: 1, signal }, [buffer, buffer, buffer]));
      await Promise.all(waits.map((wait) => assert.rejects(wait, { name: 'AbortError' })));
      assert.deepEqual([...(await buffer.read()), ...array], [1, 0]);
    });

    scenario(
      "an asynchronous callback's later launches are timed, and its pauses are not",
      async ({ device, program }) => {
        using out = device.buffer(Uint32Array, 256);
        const spin = () => program.launch('spin', { global: 256 }, [out, 30_000]);
        await spin();
        let inner = 0;
        const start = performance.now();
        const outer = await device.time(async () => {
          await setTimeout(101);
          inner = await device.time(spin);
        });
        assert.ok(inner > 0 && outer >= inner / 2 && outer < performance.now() - start - 100, `${inner} ${outer}`);
      },
    );

    if (driver === 'intel') return;

    scenario('a print callback that throws fails its launch alone', async ({ device }) => {
      const texts = [];
      const print = (text) => texts.push(text) === 1 && assert.fail('from the callback');
      using program = await device.load(kernels(), { print });
      const out = new Int32Array(2);
      await assert.rejects(program.launch('shout', { global: 1 }, [out]), /from the callback/);
      assert.equal(out[1], 5);
      await program.launch('shout', { global: 1 }, [out]);
      assert.deepEqual(texts, ['€\n', '€\n']);
    });
  });
}

test('every half converts both ways, and a tie goes to even', () => {
  const bits = Uint16Array.from({ length: 0x7c01 }, (_, index) => index);
  const values = fromHalf(bits);
  assert.deepEqual([values[1], values[0x3c00], values[0x7bff], values[0x7c00]], [2 ** -24, 1, 65504, Infinity]);
  assert.deepEqual(toHalf(values), bits);
  const finite = bits.subarray(0, 0x7c00);
  const between = (scale) =>
    toHalf(Array.from(finite, (at) => (scale * (values[at] + Math.min(values[at + 1], 65536))) / 2));
  assert.deepEqual(
    between(1),
    finite.map((at) => at + (at & 1)),
  );
  assert.deepEqual(between(1 - 2 ** -40), finite);
  assert.deepEqual(
    between(-1 - 2 ** -40),
    finite.map((at) => 0x8001 + at),
  );
  assert.deepEqual([...fromHalf(toHalf([NaN, -0, 1e9]))], [NaN, -0, Infinity]);
});
