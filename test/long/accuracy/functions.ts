// Each math function with OpenCL's full-profile bound and its true values.
import { type BigFloat, big } from '../../../scripts/library/big-float.ts';
import * as exact from '../../../scripts/library/big-functions.ts';

/** A number is the exact answer, sign of zero included. */
export type Truth = number | BigFloat;

export interface MathFunction {
  /** `NAME.2` is the result that NAME stores through its pointer. */
  name: string;
  /** A letter for each parameter: r is a real, i an int, R and I are pointers to them. */
  parameters: string;
  /** In ULP. 0.5 is correctly rounded, and Infinity means that OpenCL sets none. */
  bound: number;
  doubleBound?: number;
  /** The magnitude up to which arguments are most interesting, for float and for double. */
  reach?: [number, number];
  staysBelowOne?: boolean;
  truth(...operands: number[]): Truth;
  /** The function in doubles, where that is accurate: a quicker truth for floats. */
  inDoubles?(...operands: number[]): number;
}

const { PI, LN2, LN10 } = exact;
const ONE = big(1);
const isOrdinary = (x) => Number.isFinite(x) && x !== 0;
const isNegative = (x) => x < 0 || Object.is(x, -0);
const withSign = (magnitude, x) => (isNegative(x) ? -magnitude : magnitude);
const signed = (magnitude, negative) => (negative ? magnitude.neg() : magnitude);

/** `inDoubles` settles special arguments, poles, zeros and what is out of range; `precise` the rest. */
function like(inDoubles, precise) {
  const truth = (...operands) => {
    const rough = inDoubles(...operands);
    return operands.every(isOrdinary) && isOrdinary(rough) ? precise(...operands.map(big)) : rough;
  };
  return { inDoubles, truth };
}

/** For a function that doubles compute exactly, or correctly rounded. */
function exactly(truth) {
  return { truth, inDoubles: truth, bound: 0.5 };
}

/** The same, in half turns. */
function halfTurns({ inDoubles, truth }) {
  const convert = (angle) => (isOrdinary(angle) || typeof angle !== 'number' ? big(angle).div(PI) : angle);
  return {
    inDoubles: (...operands) => inDoubles(...operands) / Math.PI,
    truth: (...operands) => convert(truth(...operands)),
  };
}

const sine = like(Math.sin, (x) => exact.sin(x));
const cosine = like(Math.cos, exact.cos);
const arcSine = like(Math.asin, exact.asin);
const arcCosine = like(Math.acos, (x) => PI.scale(-1).sub(exact.asin(x)));
const arcTangent = like(Math.atan, exact.atan);
const arcTangent2 = like(Math.atan2, (y, x) => exact.atan(y.div(x)).add(x.sign < 0 ? PI.mul(y.sign) : 0));

function sinpi(x) {
  if (!Number.isFinite(x)) return Number.NaN;
  return Number.isInteger(x) ? withSign(0, x) : exact.sinpi(big(x));
}

function cospi(x) {
  if (!Number.isFinite(x)) return Number.NaN;
  return Math.abs(x % 1) === 0.5 ? 0 : exact.sinpi(big(x), 1n);
}

function tanpi(x) {
  if (!Number.isFinite(x)) return Number.NaN;
  if (Number.isInteger(x)) return withSign(0, x % 2 ? -x : x);
  if (Math.abs(x % 1) === 0.5) return Math.floor(x) % 2 ? -Infinity : Infinity;
  return exact.sinpi(big(x)).div(exact.sinpi(big(x), 1n));
}

const pow = like(
  (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y),
  (x, y) => signed(exact.exp(exact.log(x.abs()).mul(y)), x.sign < 0 && y.toNumber() % 2),
);

function powr(x, y) {
  const indeterminate = (x === 1 && !Number.isFinite(y)) || (y === 0 && !isOrdinary(x));
  return x < 0 || indeterminate ? Number.NaN : pow.truth(Math.abs(x), y);
}

function rootn(x, n) {
  if (n === 0 || (x < 0 && n % 2 === 0)) return Number.NaN;
  if (!isOrdinary(x)) return withSign(Math.abs(x) ** Math.sign(n), n % 2 ? x : 1);
  return signed(exact.exp(exact.log(big(x).abs()).div(n)), x < 0);
}

/** The integer nearest to x / y, ties to even, and what is then left. */
function remquo(x, y) {
  if (!Number.isFinite(x) || !(Math.abs(y) > 0)) return [Number.NaN, 0];
  if (x === 0 || !Number.isFinite(y)) return [x, 0];
  const [a, b] = [x, y].map((value) => big(Math.abs(value)).scale(1074).round());
  const rest = Math.abs(x % y);
  const excess = Math.abs(y) - rest;
  const up = rest > excess || (rest === excess && (a / b) % 2n === 1n);
  const quotient = Number((a / b + BigInt(up)) & 127n);
  return [withSign(up ? -excess : rest, x), (x < 0 === y < 0 ? quotient : -quotient) + 0];
}

function ilogb(x) {
  if (!isOrdinary(x)) return x === 0 ? -(2 ** 31) : 2 ** 31 - 1;
  return big(x).floorLog2;
}

function fma(a, b, c) {
  if (!isOrdinary(a) || !isOrdinary(b)) return a * b + c;
  if (!Number.isFinite(c)) return c;
  const sum = big(a).mul(b).add(c);
  return sum.sign === 0 ? 0 : sum;
}

const isPole = (x) => x <= 0 && Math.floor(x) === x;

function tgamma(x) {
  if (isPole(x)) return x === 0 ? 1 / x : Number.NaN;
  return Number.isFinite(x) ? exact.tgamma(big(x)) : x;
}

function lgamma(x) {
  if (isPole(x) || !Number.isFinite(x)) return Math.abs(x) + Infinity;
  return x === 1 || x === 2 ? 0 : exact.lgamma(big(x));
}

const gammaSign = (x) => (isPole(x) ? 0 : x < 0 && Math.floor(x) % 2 ? -1 : 1);
const rint = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
const asinh = (x) => exact.log1p(x.add(x.square().div(exact.sqrt(x.square().add(1)).add(1))));
const EXPONENTIAL: [number, number] = [105, 750];

const TABLE: Record<string, Partial<MathFunction>> = {
  acos: { bound: 4, reach: [1, 1], ...arcCosine },
  acosh: { bound: 4, ...like(Math.acosh, (x) => exact.log(x.add(exact.sqrt(x.square().sub(1))))) },
  acospi: { bound: 5, reach: [1, 1], ...halfTurns(arcCosine) },
  asin: { bound: 4, reach: [1, 1], ...arcSine },
  asinh: { bound: 4, ...like(Math.asinh, (x) => asinh(x.abs()).mul(x.sign)) },
  asinpi: { bound: 5, reach: [1, 1], ...halfTurns(arcSine) },
  atan: { bound: 5, ...arcTangent },
  atan2: { parameters: 'rr', bound: 6, ...arcTangent2 },
  atan2pi: { parameters: 'rr', bound: 6, ...halfTurns(arcTangent2) },
  atanh: { bound: 5, reach: [1, 1], ...like(Math.atanh, (x) => exact.log1p(x.scale(1).div(ONE.sub(x))).scale(-1)) },
  atanpi: { bound: 5, ...halfTurns(arcTangent) },
  cbrt: { bound: 2, ...like(Math.cbrt, (x) => rootn(x.toNumber(), 3)) },
  ceil: exactly(Math.ceil),
  cos: { bound: 4, reach: [4e4, 2e9], ...cosine },
  cosh: { bound: 4, reach: EXPONENTIAL, ...like(Math.cosh, (x) => exact.exp(x).add(exact.exp(x.neg())).scale(-1)) },
  cospi: { bound: 4, truth: cospi },
  divide: {
    parameters: 'rr',
    bound: 2.5,
    doubleBound: 0.5,
    ...like(
      (x, y) => x / y,
      (x, y) => x.div(y),
    ),
  },
  erf: { bound: 16, truth: (x) => (isOrdinary(x) ? exact.erf(big(x)) : Math.sign(x)) },
  erfc: { bound: 16, reach: [11, 28], truth: (x) => (isOrdinary(x) ? exact.erfc(big(x)) : 1 - Math.sign(x)) },
  exp: { bound: 3, reach: EXPONENTIAL, ...like(Math.exp, exact.exp) },
  exp10: {
    bound: 3,
    reach: [46, 325],
    ...like(
      (x) => 10 ** x,
      (x) => exact.exp(x.mul(LN10)),
    ),
  },
  exp2: {
    bound: 3,
    reach: [151, 1080],
    ...like(
      (x) => 2 ** x,
      (x) => exact.exp(x.mul(LN2)),
    ),
  },
  expm1: { bound: 3, reach: EXPONENTIAL, ...like(Math.expm1, exact.expm1) },
  fdim: { parameters: 'rr', ...exactly((x, y) => (x <= y ? 0 : x - y)) },
  floor: exactly(Math.floor),
  fma: { parameters: 'rrr', bound: 0.5, truth: fma },
  fmod: { parameters: 'rr', ...exactly((x, y) => x % y) },
  fract: {
    parameters: 'rR',
    ...exactly((x) => (x === 0 ? x : Math.abs(x) === Infinity ? 1 / x : x - Math.floor(x))),
    staysBelowOne: true,
  },
  'fract.2': { parameters: 'rR', ...exactly(Math.floor) },
  frexp: {
    parameters: 'rI',
    ...exactly((x) =>
      isOrdinary(x)
        ? big(x)
            .scale(-1 - ilogb(x))
            .toNumber()
        : x,
    ),
  },
  'frexp.2': { parameters: 'rI', ...exactly((x) => (isOrdinary(x) ? ilogb(x) + 1 : 0)) },
  hypot: { parameters: 'rr', bound: 4, ...like(Math.hypot, (x, y) => exact.sqrt(x.square().add(y.square()))) },
  ilogb: exactly(ilogb),
  ldexp: {
    parameters: 'ri',
    bound: 0.5,
    truth: (x, n) => (isOrdinary(x) ? big(x).scale(Math.max(-5000, Math.min(n, 5000))) : x),
  },
  lgamma: { bound: Infinity, reach: [36, 175], truth: lgamma },
  'lgamma_r.2': { parameters: 'rI', ...exactly(gammaSign) },
  log: { bound: 3, ...like(Math.log, exact.log) },
  log10: { bound: 3, ...like(Math.log10, (x) => exact.log(x).div(LN10)) },
  log1p: { bound: 2, ...like(Math.log1p, exact.log1p) },
  log2: { bound: 3, ...like(Math.log2, (x) => exact.log(x).div(LN2)) },
  logb: exactly((x) => (isOrdinary(x) ? ilogb(x) : Math.log(Math.abs(x)))),
  modf: { parameters: 'rR', ...exactly((x) => (Math.abs(x) === Infinity ? 1 / x : x % 1)) },
  'modf.2': { parameters: 'rR', ...exactly(Math.trunc) },
  pow: { parameters: 'rr', bound: 16, reach: [250, 2000], ...pow },
  pown: { parameters: 'ri', bound: 16, ...pow },
  powr: { parameters: 'rr', bound: 16, reach: [250, 2000], truth: powr },
  remainder: { parameters: 'rr', bound: 0.5, truth: (x, y) => remquo(x, y)[0] },
  'remquo.2': { parameters: 'rrI', bound: 0.5, truth: (x, y) => remquo(x, y)[1] },
  rint: exactly(rint),
  rootn: { parameters: 'ri', bound: 16, truth: rootn },
  round: exactly((x) => withSign(Math.round(Math.abs(x)), x)),
  rsqrt: {
    bound: 2,
    ...like(
      (x) => 1 / Math.sqrt(x),
      (x) => ONE.div(exact.sqrt(x)),
    ),
  },
  sin: { bound: 4, reach: [4e4, 2e9], ...sine },
  sincos: { parameters: 'rR', bound: 4, ...sine },
  'sincos.2': { parameters: 'rR', bound: 4, ...cosine },
  sinh: { bound: 4, reach: EXPONENTIAL, ...like(Math.sinh, exact.sinh) },
  sinpi: { bound: 4, truth: sinpi },
  sqrt: { bound: 3, doubleBound: 0.5, ...like(Math.sqrt, exact.sqrt) },
  tan: { bound: 5, reach: [4e4, 2e9], ...like(Math.tan, (x) => exact.sin(x).div(exact.cos(x))) },
  tanh: { bound: 5, ...like(Math.tanh, exact.tanh) },
  tanpi: { bound: 6, truth: tanpi },
  tgamma: { bound: 16, reach: [43, 185], truth: tgamma },
  trunc: exactly(Math.trunc),
};

export const MATH_FUNCTIONS = Object.entries(TABLE).map(
  ([name, entry]) => ({ name, parameters: 'r', ...entry }) as MathFunction,
);
