import assert from 'node:assert/strict';
import { test } from 'node:test';
import koffi from 'koffi';
import { formatCall } from '../../src/runtime/format-call.ts';
import { Random } from '../support/random.ts';

const ours = (format, ...lanes) =>
  Buffer.from(
    formatCall(
      format,
      lanes.map((lane) => ({ bits: 64, lanes: [lane] })),
    ),
  ).toString();

test("numbers are formatted as glibc's printf formats them", { skip: process.platform !== 'linux' }, () => {
  const snprintf = koffi.load(null).func('snprintf', 'int', ['void *', 'size_t', 'str', '...']);
  const text = Buffer.alloc(2048);
  const inC = (...args) => text.toString('utf8', 0, snprintf(text, text.length, ...args));
  const random = new Random(15);
  const pick = (items) => random.pick(items);
  const anyBits = () => Uint32Array.of(random.word(), random.word()).buffer;
  const EDGES = [
    0,
    -0,
    0.5,
    1.5,
    2.5,
    0.125,
    9.5,
    99.95,
    1e-5,
    1e-4,
    100000,
    1e6,
    1e23,
    5e-324,
    -Infinity,
    1 - 2 ** -53,
  ];
  for (let round = 0; round < 6000; round++) {
    const flags = [...'-+ #0'].filter(() => random.chance(0.25)).join('');
    const style = `%${flags}${pick(['', '1', '9', '30'])}${pick(['', '', '.', '.0', '.1', '.3', '.17', '.120'])}`;
    const float = pick([pick(EDGES), new Float64Array(anyBits())[0] || 0, random.below(4000) / 16]);
    const floatFormat = style + pick([...'fFeEgGaA']);
    assert.equal(ours(floatFormat, float), inC(floatFormat, 'double', float), `${floatFormat} of ${float}`);
    const integer = pick([0n, 1n, -1n, 200n, new BigInt64Array(anyBits())[0]]);
    const integerFormat = style + pick(['hh', 'h', 'l']) + pick([...'diouxX']);
    assert.equal(
      ours(integerFormat, integer),
      inC(integerFormat, 'int64_t', integer),
      `${integerFormat} of ${integer}`,
    );
  }
});

test('widths count bytes, and may be arguments', () => {
  assert.equal(ours('%c%c|%4s|%.1s|%zu', 0xc3, 0xa9, 'é', 'ab', 7n), 'é|  é|a|7');
  assert.equal(ours('%*d|%*d|%.*f|%d', 3, 1, -3, 2, 1, 0.25), '  1|2  |0.2|%d');
});
