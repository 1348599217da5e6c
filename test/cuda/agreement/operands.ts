// The types of operands and results, by letter, with edge and random values for each. A value is its bits.
import { decodeFloat, encodeFloat, fractionBits } from '../../../src/ir/float-bits.ts';
import { TypeTable } from '../../../src/ir/type.ts';
import { Random } from '../../support/random.ts';

const types = new TypeTable();
const bfloat = types.float('bfloat');

export const LETTERS = {
  i: { cType: 'int', bits: 32, isSigned: true },
  u: { cType: 'unsigned', bits: 32 },
  l: { cType: 'long long', bits: 64, isSigned: true },
  L: { cType: 'unsigned long long', bits: 64 },
  s: { cType: 'short', bits: 16, isSigned: true },
  S: { cType: 'unsigned short', bits: 16 },
  /** A count or a position: mostly up to a little past 32 or 64. */
  n: { cType: 'int', bits: 32, isSigned: true, isSmall: true },
  f: { cType: 'float', bits: 32, float: types.f32 },
  d: { cType: 'double', bits: 64, float: types.f64 },
  h: { cType: '__half', raw: 'unsigned short', bits: 16, float: types.f16 },
  b: { cType: '__nv_bfloat16', raw: 'unsigned short', bits: 16, float: bfloat },
  H: { cType: '__half2', raw: 'unsigned', bits: 32, float: types.f16 },
  B: { cType: '__nv_bfloat162', raw: 'unsigned', bits: 32, float: bfloat },
};

/** The halves of a pair, or the one value. */
export function lanesOf(letter: string, bits: bigint): bigint[] {
  return /[HB]/.test(letter) ? [bits & 0xffffn, bits >> 16n] : [bits];
}

export function numberOf(letter: string, lane: bigint): number {
  const { float, bits, isSigned } = LETTERS[letter];
  return float ? decodeFloat(float, lane) : Number(isSigned ? BigInt.asIntN(bits, lane) : lane);
}

function randomBits(random: Random, bits: number): bigint {
  return BigInt.asUintN(bits, (BigInt(random.word()) << 32n) | BigInt(random.word()));
}

function integer(random: Random, bits: number): bigint {
  const power = 1n << BigInt(random.pick([0, 0, bits - 1, bits - 1, random.below(bits)]));
  const bytes = Array.from({ length: bits / 8 }, () => random.pick(['00', '01', '7f', '80', '81', 'fe', 'ff']));
  const choices = [
    power * random.pick([1n, -1n]) + BigInt(random.below(3) - 1),
    BigInt(`0x${bytes.join('')}`),
    (randomBits(random, bits) >> BigInt(random.below(bits))) * random.pick([1n, -1n]),
    randomBits(random, bits),
  ];
  return BigInt.asUintN(bits, random.pick(choices));
}

const EDGES = [
  0,
  0,
  1,
  1,
  0.5,
  1.5,
  2,
  2.5,
  3,
  127.5,
  255.5,
  448,
  464,
  65504,
  65520,
  2 ** 31,
  2 ** 32,
  2 ** 63,
  2 ** 64,
];

function float(random: Random, type, reach: number): bigint {
  const [sign, unit] = [type.bits - 1, fractionBits(type)].map((shift) => 1n << BigInt(shift));
  const infinity = sign - unit;
  const near = (bits: bigint) => BigInt.asUintN(type.bits - 1, bits + BigInt(random.pick([0, 0, 0, 1, -1])));
  const kinds = [
    () => near(encodeFloat(type, random.pick(EDGES))),
    () => random.pick([0n, 1n, unit - 1n, unit, infinity - 1n, infinity, infinity, infinity + unit / 2n]),
    () => randomBits(random, type.bits - 1),
    // Few bits make ties and exact results.
    () => encodeFloat(type, (1 + random.below(1 << random.below(14))) * 2 ** (random.below(40) - 30)),
    () => encodeFloat(type, reach * 2 ** (-24 * random.fraction())),
    () => encodeFloat(type, 1 - 2 ** (-fractionBits(type) * random.fraction())),
    ...Array(3).fill(() => encodeFloat(type, reach * (random.fraction() + random.fraction() * 2 ** -32))),
  ];
  const magnitude = random.pick(kinds)();
  // No signalling NaN, which devices treat in their own ways.
  return (magnitude > infinity ? magnitude | (unit / 2n) : magnitude) | (random.chance(0.4) ? sign : 0n);
}

function operand(random: Random, letter: string, reach: number): bigint {
  const { bits, float: type, isSmall } = LETTERS[letter];
  if (isSmall && random.chance(0.9)) return BigInt.asUintN(32, BigInt(random.below(random.pick([9, 36, 70])) - 2));
  if (!type) return integer(random, bits);
  return float(random, type, reach) | (bits > type.bits ? float(random, type, reach) << 16n : 0n);
}

/** For each sample, its operands. They depend only on the signature and the reach. */
export function operandsOf({ signature, reach = 10 }, samples: number): bigint[][] {
  const random = new Random([...signature].reduce((seed, letter) => seed * 31 + letter.charCodeAt(0), 0) | 0);
  const letters = [...signature.slice(2)];
  return Array.from({ length: samples }, () => {
    const operands = letters.map((letter) => operand(random, letter, reach));
    // Equal and opposite operands make ties and cancellation.
    if (letters[0] === letters[1] && random.chance(0.1)) {
      operands[1] = operands[0] ^ random.pick([0n, 1n << BigInt(LETTERS[letters[0]].bits - 1)]);
    }
    return operands;
  });
}
