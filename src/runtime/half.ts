// `half` data, which JavaScript holds as its bits. Whole tensors pass through here, so there is no BigInt.
// Results are typed through `slice`, which in any version of TypeScript gives an array with memory of its own.

const SIGN = 0x8000;
const INFINITY = 0x7c00;
const QUIET_NAN = 0x7e00;
const FRACTION_BITS = 10;
const LEAST_EXPONENT = -14;
/** Halfway from the largest half to the next power of two. */
const OVERFLOW = 65520;
/** The value of the last bit, by the exponent's field. */
const STEPS = Float64Array.from({ length: 32 }, (_, field) => 2 ** (Math.max(field, 1) - 15 - FRACTION_BITS));
/** Adding and subtracting it rounds to an integer, ties to even. */
const ROUNDER = 2 ** 52;

export function halfBits(value: number): number {
  if (Number.isNaN(value)) return QUIET_NAN;
  const sign = value < 0 || Object.is(value, -0) ? SIGN : 0;
  const magnitude = Math.abs(value);
  if (magnitude >= OVERFLOW) return sign | INFINITY;
  const binade = Math.max(0, 31 - Math.clz32(magnitude * 2 ** -LEAST_EXPONENT));
  // The leading one adds into the exponent's field, which also takes the carry of rounding up.
  return sign | ((binade << FRACTION_BITS) + (magnitude / STEPS[binade + 1] + ROUNDER - ROUNDER));
}

export function halfValue(bits: number): number {
  const field = (bits & INFINITY) >> FRACTION_BITS;
  const fraction = bits & ((1 << FRACTION_BITS) - 1);
  const finite = (field === 0 ? fraction : fraction + (1 << FRACTION_BITS)) * STEPS[field];
  const magnitude = (bits & INFINITY) !== INFINITY ? finite : fraction === 0 ? Infinity : NaN;
  return bits & SIGN ? -magnitude : magnitude;
}

/** Rounds each number to the nearest `half`, ties to even, and gives the bits that a `half` buffer or image takes. */
export function toHalf(numbers: ArrayLike<number>): ReturnType<Uint16Array['slice']> {
  return new Uint16Array(numbers.length).map((_, index) => halfBits(numbers[index]));
}

/** The numbers that `half` bits stand for. */
export function fromHalf(bits: ArrayLike<number>): ReturnType<Float32Array['slice']> {
  return new Float32Array(bits.length).map((_, index) => halfValue(bits[index]));
}
