// Elementary and special functions, good to 100 bits or more, straight from their defining series. The library's
// polynomials are fitted to them, and its accuracy is measured against them.
import { BigFloat, big } from './big-float.ts';

const ACCURACY = 130;
const ONE = big(1);

/** Sums `power(n) / divisor(n)` from n = 0, where `step` gives each power from the one before. */
function series(
  first: BigFloat,
  step: (power: BigFloat, n: number) => BigFloat,
  divisor?: (n: number) => number,
): BigFloat {
  let sum = first;
  for (let n = 1, power = first; power.sign !== 0 && power.order > sum.order - ACCURACY; n++) {
    power = step(power, n);
    sum = sum.add(divisor ? power.div(divisor(n)) : power);
  }
  return sum;
}

/** x + x s / 3 + x s^2 / 5 + ...: atanh for s = x^2, and atan for s = -x^2. */
function oddSeries(x: BigFloat, s: BigFloat): BigFloat {
  return series(
    x,
    (power) => power.mul(s),
    (n) => 2 * n + 1,
  );
}

/** Enough bits of pi to reduce the largest double. */
export const PI_BITS = 1500n;

function fixedArcCotangent(x: bigint): bigint {
  let sum = 0n;
  for (let n = 1n, power = (1n << PI_BITS) / x; power !== 0n; n += 2n, power /= -x * x) sum += power / n;
  return sum;
}

/** pi * 2^PI_BITS, by Machin's formula. */
export const FIXED_PI = 16n * fixedArcCotangent(5n) - 4n * fixedArcCotangent(239n);
export const PI = new BigFloat(FIXED_PI >> (PI_BITS - 300n), -300);
export const LN2 = oddSeries(ONE.div(3), ONE.div(9)).scale(1);
export const LN10 = log(big(10));
const ROOT_PI = sqrt(PI);
export const LOG_ROOT_TWO_PI = log(PI.scale(1)).scale(-1);

export function sqrt(x: BigFloat): BigFloat {
  if (x.sign === 0) return x;
  const half = x.order >> 1;
  let root = big(Math.sqrt(x.scale(-2 * half).toNumber())).scale(half);
  for (let step = 0; step < 2; step++) root = root.add(x.div(root)).scale(-1);
  return root;
}

export function expm1(x: BigFloat): BigFloat {
  return x.order > 0 ? exp(x).sub(1) : series(x, (power, n) => power.mul(x).div(n + 1));
}

/** Arguments far outside the range of doubles give a stand-in that is just as far outside. */
export function exp(x: BigFloat): BigFloat {
  if (x.order > 14) return ONE.scale(x.sign * 20000);
  const power = Number(x.div(LN2).round());
  return expm1(x.sub(LN2.mul(power)))
    .add(1)
    .scale(power);
}

export function log1p(x: BigFloat): BigFloat {
  if (x.order > -1) return log(x.add(1));
  const s = x.div(x.add(2));
  return oddSeries(s, s.square()).scale(1);
}

export function log(x: BigFloat): BigFloat {
  const power = x.order + Math.round(Math.log2(x.scale(-x.order).toNumber()));
  return log1p(x.scale(-power).sub(1)).add(LN2.mul(power));
}

/** sin(r + quarters * pi / 2) for a small r. */
function reducedSine(r: BigFloat, quarters: bigint): BigFloat {
  const odd = Number(quarters & 1n);
  const factor = r.square().neg();
  const value = series(odd ? ONE : r, (power, n) => power.mul(factor).div(2 * n * (2 * n + 1 - 2 * odd)));
  return quarters & 2n ? value.neg() : value;
}

/** sin(x + shift * pi / 2). */
export function sin(x: BigFloat, shift = 0n): BigFloat {
  if (x.order <= 0) return reducedSine(x, shift);
  const twice = x.significand << (BigInt(x.exponent + 1) + PI_BITS);
  const quarters = ((2n * twice) / FIXED_PI + BigInt(x.sign)) / 2n;
  return reducedSine(new BigFloat((twice - quarters * FIXED_PI) >> (PI_BITS - 400n), -401), quarters + shift);
}

export function cos(x: BigFloat): BigFloat {
  return sin(x, 1n);
}

/** sin(pi x + shift * pi / 2). */
export function sinpi(x: BigFloat, shift = 0n): BigFloat {
  if (x.exponent > 0) return reducedSine(big(0), shift);
  const quarters = x.scale(1).round();
  return reducedSine(x.sub(new BigFloat(quarters, -1)).mul(PI), quarters + shift);
}

export function atan(x: BigFloat): BigFloat {
  if (x.order > -3) return atan(x.div(sqrt(x.square().add(1)).add(1))).scale(1);
  return oddSeries(x, x.square().neg());
}

export function asin(x: BigFloat): BigFloat {
  return atan(x.div(sqrt(ONE.sub(x.square())).add(1))).scale(1);
}

export function sinh(x: BigFloat): BigFloat {
  return expm1(x).sub(expm1(x.neg())).scale(-1);
}

export function tanh(x: BigFloat): BigFloat {
  const grown = expm1(x.scale(1));
  return grown.div(grown.add(2));
}

export function erf(x: BigFloat): BigFloat {
  if (x.order > 2) return ONE.sub(erfc(x));
  const factor = x.square().scale(1);
  const sum = series(x, (power, n) => power.mul(factor).div(2 * n + 1));
  return sum.mul(exp(x.square().neg())).scale(1).div(ROOT_PI);
}

export function erfc(x: BigFloat): BigFloat {
  if (x.order <= 2) return ONE.sub(erf(x));
  if (x.sign < 0) return big(2).sub(erfc(x.neg()));
  let fraction = x;
  for (let n = 90; n > 0; n--) fraction = x.add(big(n / 2).div(fraction));
  return exp(x.square().neg()).div(fraction).div(ROOT_PI);
}

/** B(2k) / (2k (2k - 1)) for k = 1, 2, ..., with the Bernoulli numbers from their recurrence. */
function stirlingCoefficients(count: number): BigFloat[] {
  const bernoulli = [ONE];
  for (let m = 1; m <= 2 * count; m++) {
    let sum = big(0);
    let binomial = ONE;
    for (const [k, value] of bernoulli.entries()) {
      sum = sum.add(value.mul(binomial));
      binomial = binomial.mul(m + 1 - k).div(k + 1);
    }
    bernoulli.push(sum.div(-m - 1));
  }
  return Array.from({ length: count }, (_, k) => bernoulli[2 * k + 2].div((2 * k + 2) * (2 * k + 1)));
}

const STIRLING = stirlingCoefficients(16);

/** The part of log(gamma(x)) that Stirling's formula has in closed form. */
export function stirlingLead(x: BigFloat): BigFloat {
  return x.sub(0.5).mul(log(x)).sub(x).add(LOG_ROOT_TWO_PI);
}

/** log |gamma(x)|. */
export function lgamma(x: BigFloat): BigFloat {
  if (x.sign < 0) return log(PI.div(sinpi(x).abs())).sub(lgamma(ONE.sub(x)));
  let product = ONE;
  let shifted = x;
  for (; shifted.order <= 5; shifted = shifted.add(1)) product = product.mul(shifted);
  const square = shifted.square();
  const tail = STIRLING.reduceRight((sum, coefficient) => sum.div(square).add(coefficient));
  return stirlingLead(shifted).add(tail.div(shifted)).sub(log(product));
}

export function tgamma(x: BigFloat): BigFloat {
  return exp(lgamma(x)).mul(x.sign < 0 ? sinpi(x).sign : 1);
}
