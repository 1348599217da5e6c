// The Bessel functions and the relatives of erf that CUDA has, good to 100 bits or more.
import { type BigFloat, big } from './big-float.ts';
import { cos, erf, erfc, exp, lgamma, log, PI, sin, sqrt } from './big-functions.ts';

const ONE = big(1);
const ROOT_PI = sqrt(PI);
/** The slope of -log(gamma) at 1. */
const EULER = lgamma(ONE.sub(2 ** -50))
  .sub(lgamma(ONE.add(2 ** -50)))
  .scale(49);
/** From here on the asymptotic series are accurate enough, and up to here the power series do not cancel too much. */
const FAR = 45;

export function erfcx(x: BigFloat): BigFloat {
  if (x.order <= 2) return erfc(x).mul(exp(x.square()));
  let fraction = x;
  for (let n = 90; n > 0; n--) fraction = x.add(big(n / 2).div(fraction));
  return ONE.div(fraction.mul(ROOT_PI));
}

/** For an x inside (-1, 1). */
export function erfinv(x: BigFloat): BigFloat {
  let root = big(0);
  for (let step = 0; step < 45; step++)
    root = root.add(x.sub(erf(root)).mul(exp(root.square())).mul(ROOT_PI).scale(-1));
  return root;
}

/** The sum over k of `weight(k) sign^k (x / 2)^(2k + order) / (k! (k + order)!)`. */
function powerSeries(order: number, x: BigFloat, sign: number, weight = (_: number): BigFloat => ONE): BigFloat {
  const factor = x.square().scale(-2).mul(sign);
  let sum = big(0);
  for (let k = 0, term = order ? x.scale(-1) : ONE; k < 3 * x.toNumber() + 30; k++) {
    sum = sum.add(term.mul(weight(k)));
    term = term.mul(factor).div((k + 1) * (k + 1 + order));
  }
  return sum;
}

const HARMONIC = [big(0)];

function digammaAfter(k: number): BigFloat {
  for (let n = HARMONIC.length; n <= k; n++) HARMONIC.push(HARMONIC[n - 1].add(ONE.div(n)));
  return HARMONIC[k].sub(EULER);
}

/** Hankel's series in 1 / x, with a weight for each term. */
function asymptoticSeries(order: number, x: BigFloat, weights: number[]): BigFloat {
  let sum = big(0);
  for (let k = 0, term = ONE; k < 2 * FAR; k++) {
    sum = sum.add(term.mul(weights[k % weights.length]));
    term = term.mul(4 * order ** 2 - (2 * k + 1) ** 2).div(x.mul(8 * (k + 1)));
  }
  return sum;
}

// All are for orders 0 and 1.

export function besselJ(order: number, x: BigFloat): BigFloat {
  return powerSeries(order, x, -1);
}

export function besselI(order: number, x: BigFloat): BigFloat {
  return powerSeries(order, x, 1);
}

/** What is left of Y without `(2 / pi) log(x) J(x)` and, at order 1, without `-2 / (pi x)`. */
export function regularPartOfY(order: number, x: BigFloat): BigFloat {
  const weight = (k: number): BigFloat =>
    digammaAfter(k)
      .add(digammaAfter(k + order))
      .add(log(big(4)));
  return powerSeries(order, x, -1, weight).div(PI).neg();
}

export function besselY(order: number, x: BigFloat): BigFloat {
  const singular = log(x).mul(besselJ(order, x)).sub(big(order).div(x));
  return singular.scale(1).div(PI).add(regularPartOfY(order, x));
}

/** P and Q in `J = sqrt(2 / (pi x)) (P cos(phase) - Q sin(phase))`. */
export function amplitudes(order: number, x: BigFloat): BigFloat[] {
  if (x.toNumber() > FAR) return [asymptoticSeries(order, x, [1, 0, -1, 0]), asymptoticSeries(order, x, [0, 1, 0, -1])];
  const phase = x.sub(PI.mul(order / 2 + 0.25));
  const [j, y] = [besselJ(order, x), besselY(order, x)].map((value) => value.mul(sqrt(PI.mul(x).scale(-1))));
  return [j.mul(cos(phase)).add(y.mul(sin(phase))), y.mul(cos(phase)).sub(j.mul(sin(phase)))];
}

/** `I(x) sqrt(x) / exp(x)`. */
export function scaledBesselI(order: number, x: BigFloat): BigFloat {
  if (x.toNumber() > FAR) return asymptoticSeries(order, x, [1, -1]).div(sqrt(PI.scale(1)));
  return besselI(order, x).mul(sqrt(x)).div(exp(x));
}

/** By the secant method, from a guess that is good to a few digits. */
export function zeroNear(f: (x: BigFloat) => BigFloat, guess: number): BigFloat {
  let [before, zero] = [big(guess + 0.01), big(guess)];
  while (zero.sub(before).order > -110) {
    [before, zero] = [
      zero,
      zero.sub(
        f(zero)
          .mul(zero.sub(before))
          .div(f(zero).sub(f(before))),
      ),
    ];
  }
  return zero;
}
