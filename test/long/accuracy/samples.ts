// Arguments for a math function: every combination of special values, then seeded random ones of several kinds.
import { Random } from '../../support/random.ts';
import type { MathFunction } from './functions.ts';

export interface Format {
  name: 'float' | 'double';
  precision: number;
  /** Of the smallest normal number, and of the first power of two that overflows. */
  minExponent: number;
  maxExponent: number;
  array: Float32ArrayConstructor | Float64ArrayConstructor;
  round(value: number): number;
}

export const FORMATS: Format[] = [
  { name: 'float', precision: 24, minExponent: -126, maxExponent: 128, array: Float32Array, round: Math.fround },
  { name: 'double', precision: 53, minExponent: -1022, maxExponent: 1024, array: Float64Array, round: Number },
];

const SPECIAL_INTEGERS = [0, 1, -1, 2, -2, 3, -3, 127, -149, 1024, 2 ** 24 + 1, 2 ** 31 - 1, -(2 ** 31)];

/** The float and the double that come closest to a multiple of pi/2. */
const HARDEST_ANGLES = [16367173 * 2 ** 72, 6381956970095103 * 2 ** 797];

function specialReals({ precision, minExponent, maxExponent }: Format, operandCount: number): number[] {
  const epsilon = 2 ** (1 - precision);
  const magnitudes = [0, 1, 1 + epsilon, 2 ** minExponent, (2 - epsilon) * 2 ** (maxExponent - 1), Infinity];
  if (operandCount < 3) magnitudes.push(0.5, 2, 3, 1 - epsilon / 2, 2 ** precision - 1, epsilon * 2 ** minExponent);
  if (operandCount < 2)
    magnitudes.push(0.25, 0.5 - epsilon / 4, 1.5, 2.5, 8, 2 ** (minExponent - 3), ...HARDEST_ANGLES);
  return [Number.NaN, ...magnitudes.flatMap((magnitude) => [magnitude, -magnitude])];
}

function randomReal(random: Random, format: Format, reach: number): number {
  const unit = () => random.fraction() + random.fraction() * 2 ** -32;
  const between = (low, high) => low + unit() * (high - low);
  const magnitude = random.pick([
    () => 2 ** between(format.minExponent - format.precision, format.maxExponent),
    () => 2 ** between(-30, 40),
    () => 2 ** between(-4, 4),
    () => between(0, 2),
    () => between(0, reach),
    () => between(0, reach),
    () => Math.round(between(0, reach)) * random.pick([0.5, 1, Math.PI / 2]),
    () => 1 + between(-1, 1) * 2 ** between(-format.precision, 0),
  ])();
  return format.round(random.pick([magnitude, -magnitude]));
}

/** Makes the last argument one that tests the function hard, given the others. */
function aim(name: string, operands: number[], random: Random, format: Format): number | undefined {
  const [x, y] = operands;
  if (name === 'fma') return -x * y * random.pick([1, 1 + 2 ** -20, 2 ** -format.precision, 2 ** format.precision]);
  const exponent = ((2 * random.fraction() - 1) * format.maxExponent) / Math.log2(Math.abs(x));
  if (name === 'pown') return exponent | 0;
  return name.startsWith('pow') ? exponent : undefined;
}

/** The operands of each call. */
export function samplesOf(fn: MathFunction, format: Format, count: number): number[][] {
  const random = new Random(count);
  const kinds = [...fn.parameters.replace(/[RI]/, '')];
  const reals = specialReals(format, kinds.length).map(format.round);
  const samples = kinds.reduce(
    (rows, kind) => rows.flatMap((row) => (kind === 'i' ? SPECIAL_INTEGERS : reals).map((value) => [...row, value])),
    [[]],
  );
  const reach = fn.reach?.[FORMATS.indexOf(format)] ?? 8;
  const randomInteger = () => ((2 * random.fraction() - 1) * 2 ** (12 * random.fraction())) | 0;
  for (let index = 0; index < count; index++) {
    const operands = kinds.map((kind) => (kind === 'i' ? randomInteger() : randomReal(random, format, reach)));
    const aimed = index % 2 ? aim(fn.name, operands, random, format) : undefined;
    if (aimed !== undefined) operands[operands.length - 1] = kinds.includes('i') ? aimed : format.round(aimed);
    samples.push(operands);
  }
  return samples;
}
