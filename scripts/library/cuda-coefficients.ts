// Derives the constants and polynomials that src/front/cuda/library/cl uses, as C macros.
import { type BigFloat, big } from './big-float.ts';
import { exp, PI, sqrt } from './big-functions.ts';
import { constantMacros, horner, literal, polynomialMacro, tail } from './coefficients.ts';
import { type Approximation, fit, type Sample } from './fit.ts';
import * as exact from './special-functions.ts';

const ZERO = big(0);
const ONE = big(1);

function relative(value: BigFloat): Sample {
  return tail(value, ZERO, ONE);
}

/** P in `erfcx(x) = P(t) / (1 + 2x)`, where t = (x - 3) / (x + 3). */
function scaledErfc(t: BigFloat): Sample {
  const x = t.add(1).mul(3).div(ONE.sub(t));
  return relative(exact.erfcx(x).mul(x.scale(1).add(1)));
}

/** P in `erfinv(x) = x + x P(t)`, where t = -log(1 - x^2) - 1. */
function inverseErf(t: BigFloat): Sample {
  const x = sqrt(ONE.sub(exp(t.add(1).neg())));
  return tail(exact.erfinv(x), x, x);
}

/** P in `f(x) = lead (1 + x^2 P(x^2))`, but with the half of order 1's lead outside, for x up to the limit. */
function nearZero(f: (order: number, x: BigFloat) => BigFloat, order: number, limit: number): Approximation {
  const sample = (t: BigFloat): Sample => {
    const factor = order ? sqrt(t) : ONE;
    return tail(f(order, sqrt(t)), factor.scale(-order), factor.mul(t));
  };
  return { from: 0, to: limit ** 2, sample };
}

function besselApproximations(order: number): [string, Approximation][] {
  const far = (t: BigFloat): BigFloat[] => exact.amplitudes(order, big(8).div(sqrt(t)));
  const regular = (t: BigFloat): Sample => [exact.regularPartOfY(order, sqrt(t)).div(order ? sqrt(t) : 1), ONE];
  const large = (t: BigFloat): Sample => relative(exact.scaledBesselI(order, big(8).div(t.add(0.5))));
  return [
    [`J${order}_SMALL`, nearZero(exact.besselJ, order, 1 + order)],
    [`Y${order}_SMALL`, { from: 0, to: (order ? 1.25 : 0.5) ** 2, sample: regular }],
    [`I${order}_SMALL`, nearZero(exact.besselI, order, 8)],
    [`I${order}_LARGE`, { from: -0.5, to: 0.5, tolerance: 1, sample: large }],
    [`P${order}`, { from: 0, to: 1, sample: (t) => relative(far(t)[0]) }],
    [`Q${order}`, { from: 0, to: 1, sample: (t) => [far(t)[1].div(sqrt(t)), sqrt(t)] }],
  ];
}

/** Where a function's pieces start, and then for each piece the zero that it has as a factor, and its end. */
const PIECES: Record<string, [start: number, ...pieces: [zero: number, end: number][]]> = {
  J0: [1, [2.405, 4], [5.52, 7], [8.654, 8]],
  J1: [2, [3.832, 5.5], [7.016, 8]],
  Y0: [0.5, [0.894, 1.25], [0.894, 2.5], [3.958, 5.5], [7.086, 8]],
  Y1: [1.25, [2.197, 2.25], [2.197, 4], [5.43, 7], [8.596, 8]],
};

/** Statements that return the function's value if x is below 8. */
function piecesMacro(name: string, precision: number): string {
  const [start, ...pieces] = PIECES[name];
  const f = (x: BigFloat): BigFloat => (name[0] === 'J' ? exact.besselJ : exact.besselY)(Number(name[1]), x);
  const statements = pieces.map(([guess, end], index) => {
    const from = pieces[index - 1]?.[1] ?? start;
    const middle = (from + end) / 2;
    const zero = exact.zeroNear(f, guess);
    const head = zero.roundTo(precision);
    const sample = (t: BigFloat): Sample => relative(f(t.add(middle)).div(t.add(middle).sub(zero)));
    const polynomial = horner(fit({ from: from - middle, to: end - middle, tolerance: 1, sample }, precision));
    const distance = `(x - ${literal(head)} - ${literal(zero.sub(head).roundTo(precision))})`;
    return `if (x < (real)${end}) { real t = x - (real)${middle}; return ${distance} * ${polynomial}; }`;
  });
  return `#define ${name}_PIECES(x) ${statements.join(' ')}`;
}

const CONSTANTS: Record<string, BigFloat> = {
  PI,
  INVERSE_PI: ONE.div(PI),
  INVERSE_ROOT_PI: ONE.div(sqrt(PI)),
  ROOT_HALF: sqrt(big(0.5)),
  THIRD: ONE.div(3),
};

/** The text of `coefficients.h` for floats of the given width. */
export function cudaCoefficientsHeader(width: number): string {
  const precision = width === 64 ? 53 : 24;
  const polynomials: [string, Approximation][] = [
    ['ERFCX', { from: -1, to: 1, tolerance: 1, sample: scaledErfc }],
    ['ERFINV', { from: -1, to: 3, sample: inverseErf }],
    ...[0, 1].flatMap(besselApproximations),
  ];
  return [
    ...Object.entries(CONSTANTS).flatMap(([name, value]) => constantMacros(name, value, precision)),
    ...polynomials.map(([name, approximation]) => polynomialMacro(name, fit(approximation, precision))),
    ...Object.keys(PIECES).map((name) => piecesMacro(name, precision)),
    '',
  ].join('\n');
}
