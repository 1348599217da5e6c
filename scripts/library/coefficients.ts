// Derives the constants and polynomials that src/shader/math/cl uses, as C macros.
import { type BigFloat, big } from './big-float.ts';
import * as exact from './big-functions.ts';
import { type Approximation, fit, type Sample } from './fit.ts';

const { PI, LN2, LN10, sqrt } = exact;
const ONE = big(1);

/** P in `value = lead + factor * P`, for a small relative error in the value. */
export function tail(value: BigFloat, lead: BigFloat, factor: BigFloat): Sample {
  return [value.sub(lead).div(factor), factor.div(value)];
}

/** P in `f(x) = x + x^3 P(x^2)`, for |x| up to the limit. */
function odd(f: (x: BigFloat) => BigFloat, limit: number, tolerance?: number): Approximation {
  return { from: 0, to: limit ** 2, tolerance, sample: (z) => tail(f(sqrt(z)), sqrt(z), sqrt(z).mul(z)) };
}

function atanh(x: BigFloat): BigFloat {
  return exact.log1p(x).sub(exact.log1p(x.neg())).scale(-1);
}

/** P in `atanh(s) = s + s^3 / 3 + s^5 P(s^2)`. */
function atanhBeyondCubic(z: BigFloat): Sample {
  const s = sqrt(z);
  return tail(atanh(s), s.add(s.mul(z).div(3)), s.mul(z.square()));
}

/** P in `erfc(x) = exp(-x^2) P(t) / (1 + 2x)`, where t = (x - 3) / (x + 3). */
function scaledErfc(t: BigFloat): Sample {
  const x = t.add(1).mul(3).div(ONE.sub(t));
  return tail(exact.erfc(x).mul(exact.exp(x.square())).mul(x.scale(1).add(1)), big(0), ONE);
}

/** P in `erfc(1 + t) = 2^P(t)`, for a small absolute error. */
function log2Erfc(t: BigFloat): Sample {
  const value = exact.erfc(t.add(1));
  return [exact.log(value).div(LN2), value];
}

/** P in `1 / gamma(1 + r) - 1 = r P(r)`. The error is relative to that difference, which lgamma has near its zeros. */
function reciprocalGamma(r: BigFloat): Sample {
  return tail(ONE.div(exact.tgamma(r.add(1))).sub(1), big(0), r);
}

/** P in `lgamma(x) = stirlingLead(x) + P(1 / x^2) / x`, for a small absolute error. */
function stirlingTail(z: BigFloat): Sample {
  const x = ONE.div(sqrt(z));
  return [exact.lgamma(x).sub(exact.stirlingLead(x)).mul(x), sqrt(z)];
}

function approximations(double: boolean): Record<string, Approximation> {
  return {
    EXP: { from: -0.35, to: 0.35, sample: (r) => tail(exact.expm1(r), r, r.square()) },
    LOG: { from: -0.293, to: 0.415, tolerance: 0.6, sample: (f) => tail(exact.log1p(f), f, f.square()) },
    ATANH: odd(atanh, 0.1716, 0.02),
    ATANH_BEYOND_CUBIC: { from: 0, to: 0.1716 ** 2, tolerance: 0.001, sample: atanhBeyondCubic },
    SIN: odd(exact.sin, 0.79),
    COS: { from: 0, to: 0.79 ** 2, sample: (z) => tail(exact.cos(sqrt(z)), ONE, z) },
    ASIN: odd(exact.asin, 0.57),
    ATAN: odd(exact.atan, 1, 0.5),
    SINH: odd(exact.sinh, 1),
    TANH: odd(exact.tanh, 0.625),
    ERF: { from: 0, to: 1, tolerance: 1, sample: (z) => tail(exact.erf(sqrt(z)), sqrt(z), sqrt(z)) },
    ERFC: { from: -1, to: double ? 0.81 : 0.55, tolerance: 1, sample: scaledErfc },
    LOG2_ERFC: { from: 0, to: 3, sample: log2Erfc },
    RECIPROCAL_GAMMA: { from: -0.5, to: 0.5, tolerance: 0.6, sample: reciprocalGamma },
    STIRLING: { from: 0, to: 1 / 64, sample: stirlingTail },
  };
}

const CONSTANTS: Record<string, BigFloat> = {
  PI,
  HALF_PI: PI.scale(-1),
  INVERSE_PI: ONE.div(PI),
  LN2,
  LN10,
  LOG2_E: ONE.div(LN2),
  LOG2_10: LN10.div(LN2),
  LOG10_E: ONE.div(LN10),
  LOG10_2: LN2.div(LN10),
  LOG_ROOT_TWO_PI: exact.LOG_ROOT_TWO_PI,
  ROOT_HALF: sqrt(big(0.5)),
  THIRD: ONE.div(3),
};

export function literal(value: BigFloat): string {
  return `(real)${value.toNumber().toExponential()}`;
}

/** NAME is the nearest number; NAME_LOW and NAME_LOWER are what is then left, in turn. */
export function constantMacros(name: string, value: BigFloat, precision: number): string[] {
  let rest = value;
  return ['', '_LOW', '_LOWER'].map((suffix) => {
    const part = rest.roundTo(precision);
    rest = rest.sub(part);
    return `#define ${name}${suffix} (${literal(part)})`;
  });
}

export function horner(coefficients: BigFloat[]): string {
  return coefficients.map(literal).reduceRight((higher, coefficient) => `mad(${higher}, t, ${coefficient})`);
}

export function polynomialMacro(name: string, coefficients: BigFloat[]): string {
  return `#define ${name}_POLYNOMIAL(t) ${horner(coefficients)}`;
}

/** A word of zeros, then the bits of 2 / pi as far as the largest number needs them. */
function twoOverPiWords(width: number): string[] {
  const fraction = (2n << (2n * exact.PI_BITS)) / exact.FIXED_PI;
  return Array.from({ length: width === 64 ? 20 : 8 }, (_, index) => {
    const word = BigInt.asUintN(width, fraction >> (exact.PI_BITS - BigInt(index * width)));
    return `0x${word.toString(16)}u`;
  });
}

/** The text of `coefficients.h` for floats of the given width. */
export function coefficientsHeader(width: number): string {
  const precision = width === 64 ? 53 : 24;
  const polynomials = Object.entries(approximations(width === 64));
  return [
    ...Object.entries(CONSTANTS).flatMap(([name, value]) => constantMacros(name, value, precision)),
    // Short enough that its product with any exponent is exact.
    `#define LN2_SHORT (${literal(LN2.roundTo(precision - 12))})`,
    `#define LN2_SHORT_LOW (${literal(LN2.sub(LN2.roundTo(precision - 12)).roundTo(precision))})`,
    `#define QUARTER_PI_WORD 0x${PI.scale(width - 2)
      .round()
      .toString(16)}u`,
    `#define TWO_OVER_PI_WORDS ${twoOverPiWords(width).join(', ')}`,
    ...polynomials.map(([name, approximation]) => polynomialMacro(name, fit(approximation, precision))),
    '',
  ].join('\n');
}
