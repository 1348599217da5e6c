import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { bitcodeFrom, loaderOf, ON_BOTH, range } from './support.ts';

const source = readFileSync(new URL('kernels.cl', import.meta.url), 'utf8');
const portable = () => 'vulkan-portable';
const without =
  (...withheld) =>
  ({ info: { description } }) => ({
    ...description,
    capabilities: description.capabilities.filter((name) => !withheld.some((part) => name.includes(part))),
  });

const SETTINGS = {
  SwiftShader: loaderOf('swiftshader', () => bitcodeFrom(source)),
  'the portable target at -O0': loaderOf('llvmpipe', () => bitcodeFrom(source, { level: 0 }), portable),
  '32-bit pointers on the portable target': loaderOf(
    'swiftshader',
    () => bitcodeFrom(source, { triple: 'spir' }),
    portable,
  ),
  '32-bit pointers on lavapipe': loaderOf('llvmpipe', () => bitcodeFrom(source, { triple: 'spir' })),
  'half without 16-bit integers': loaderOf(
    'llvmpipe',
    () => bitcodeFrom(source),
    without('8Bit', '16Bit', 'Int', 'Address'),
  ),
  'device addresses without narrow types': loaderOf(
    'llvmpipe',
    () => bitcodeFrom(source),
    without('8Bit', '16Bit', 'Int8', 'Int16', 'Float16', 'Int64Atomics'),
  ),
};

function check(name, run) {
  test(name, ON_BOTH, async (context) => {
    for (const [setting, load] of Object.entries(SETTINGS)) {
      await context.test(setting, async () => {
        const { program, ...rest } = await load();
        const launch = async (kernel, args, size = {}) => {
          await program.launch(kernel, { global: 1, ...size }, args);
          return args.map((value) => (ArrayBuffer.isView(value) ? [...value] : value));
        };
        await run({ launch, ...rest });
      });
    }
  });
}

const ints = (...values) => Int32Array.from(values);

check('two buffers swap in a loop', async ({ launch }) => {
  const [a, b] = await launch('swap_in_loop', [ints(1, 2, 3, 4), ints(0, 0, 0, 0), 3], { global: 4, local: 4 });
  assert.deepEqual([...a, ...b], [12, 16, 4, 8, 32, 8, 16, 24]);
});

check('pointers compare by buffer and offset, and may be null', async ({ launch, device }) => {
  const [one, other] = range(2, () => device.buffer(Int8Array, 64));
  const compare = async (p, q) => (await launch('compare', [new Int32Array(4), p, q]))[0];
  assert.deepEqual(await compare(one, one), [1, 0, -1, 0]);
  assert.deepEqual(await compare(one, other), [0, 0, -1, 0]);
  assert.deepEqual(await compare(one.view(2), one.view(7)), [0, 0, 5, 3]);
  assert.deepEqual(await compare(null, other), [0, 1, -1, 0]);
});

check('a pointer walks a view, and survives as an integer', async ({ launch, device }) => {
  const shorts = device.buffer(Int16Array.of(1, -20, 300, 4000, 5));
  assert.deepEqual((await launch('walk', [ints(0), shorts.view(1), 3]))[0], [4280]);
  assert.deepEqual((await launch('through_integer', [ints(0), device.buffer(ints(1, 2, 3, 4)).view(1), 8]))[0], [4]);
  const bytes = device.buffer(Int8Array.of(9, 9, 9, 9, 1, 2, 0, 0));
  assert.deepEqual((await launch('unaligned_start', [ints(0), bytes.view(1), 3]))[0], [0x201]);
});

check('pointers that one launch stores lead the next through two buffers', async ({ launch, device }) => {
  const [a, b] = range(2, () => device.buffer(Uint8Array, 32));
  await launch('link', [a, b]);
  assert.deepEqual((await launch('follow', [ints(0), b, a]))[0], [321]);
});

test('a pointer into a buffer that is not bound fails the launch, and only that one', ON_BOTH, async () => {
  const { device, program } = await SETTINGS.SwiftShader();
  const [a, b] = range(2, () => device.buffer(Uint8Array, 32));
  await program.launch('link', { global: 1 }, [a, b]);
  const follow = (other) => program.launch('follow', { global: 1 }, [ints(0), other, a]);
  await assert.rejects(follow(null), /kernel 'follow' followed a pointer into no buffer among its arguments/);
  await follow(b);
});

check('a variable holds the address of another, however many buffers come between', async ({ launch }) => {
  for (let round = 0; round < 30; round++) {
    assert.deepEqual((await launch('through_variable', [ints(0)]))[0], [7 + round]);
  }
});

check('a generic pointer reaches either buffer, local and private memory', async ({ launch }) => {
  const [out, other] = await launch('anywhere', [new Int32Array(5), ints(0), 0]);
  assert.deepEqual([...out, ...other], [110, 111, 212, 313, 10, 11]);
});

check('one buffer is passed twice', async ({ launch, device }) => {
  const buffer = device.buffer(Int32Array, 3);
  await launch('in_place', [buffer, buffer.as(Float32Array)]);
  assert.equal((await buffer.read())[2], 3);
});

check('more buffers than may be bound, of which some are the same or null', async ({ launch, device }) => {
  const [bytes, vector] = [Uint8Array.of(1, 2, 3), ints(10, 20, 30, 40)];
  const results = await launch('many', [ints(0), ints(0), ints(5), ints(0), bytes, vector, ints(0), null, ints(0)]);
  assert.deepEqual(results, [[1], [6], [5], [22], [1, 2, 9], [10, 20, 30, 40], [8], null, [9]]);
  const [twice, pair] = [device.buffer(ints(0)), device.buffer(ints(0, 0))];
  await launch('many', [twice, pair, ints(5), pair.view(1), bytes, vector, twice, null, null]);
  assert.deepEqual([...(await twice.read()), ...(await pair.read())], [8, 6, 22]);
});

check('arguments that are too large for push constants', async ({ launch }) => {
  const value = new DataView(new ArrayBuffer(200));
  value.setInt8(0, -3);
  value.setBigInt64(8, 1n << 40n, true);
  value.setInt16(16 + 2 * 89, -1000, true);
  const [out] = await launch('by_value', [new BigInt64Array(1), new Uint8Array(value.buffer), -7, 89]);
  assert.deepEqual(out, [(1n << 40n) - 1010n]);
});

check('neighbours store the bytes, shorts and halves of one word', async ({ launch }) => {
  const args = [new Uint8Array(256), new Int16Array(256), new Uint16Array(256)];
  const [bytes, shorts, halves] = await launch('neighbours', args, { global: 256, local: 64 });
  assert.deepEqual(
    bytes,
    range(256, (index) => index ^ 63),
  );
  assert.deepEqual(
    shorts,
    range(256, (index) => 0 - index),
  );
  assert.deepEqual([halves[1], halves[2], halves[255]], [0x3800, 0x3c00, 0x57f8]);
});

check('64-bit atomics carry, and no two see the same value', async ({ launch }) => {
  const size = { global: 256, local: 32 };
  assert.deepEqual((await launch('count', [new BigUint64Array(1)], size))[0], [0xfffffff0n * 256n + 255n * 128n]);
  const [state, taken] = await launch('tickets', [new BigUint64Array(2), new BigUint64Array(256)], size);
  assert.deepEqual(state, [0x80000001n * 256n, 255n << 31n]);
  assert.deepEqual(new Set(taken), new Set(range(256, (index) => 0x80000001n * BigInt(index))));
});

check('sub-groups add and exchange types that the device lacks', async ({ launch }) => {
  const [out] = await launch('sub_groups', [new BigUint64Array(32)], { global: 32, local: 32 });
  assert.deepEqual(new Set(out), new Set([0x1ffffffffn]));
});

check('lanes keep what they loaded when they leave a loop at different times', async ({ launch }) => {
  const [out] = await launch('search', [new Int32Array(8), ints(1, 11, 22, 33), ints(0)], { global: 4, local: 4 });
  assert.deepEqual(out, [1, 11, 22, 33, 1, 1, 1, 1]);
});

check('a signed minimum of constants stays signed in the optimizer that SwiftShader runs', async ({ launch }) => {
  assert.deepEqual((await launch('unscaled', [Float64Array.of(-13)]))[0], [-13]);
});

check('printf has a binding of its own', async ({ launch, printed }) => {
  await launch('print', [BigInt64Array.of(-(10n ** 12n))]);
  assert.equal(printed.join(''), '-1000000000000 0.250 bound\n');
});
