// The gamma function and its logarithm: by recurrence near zero, and by Stirling's series and reflection further out.

#define STIRLING_START 8

// 1 / gamma(1 + r) - 1, for |r| <= 1/2.
INLINE real reciprocal_gamma_tail(real r) { return r * RECIPROCAL_GAMMA_POLYNOMIAL(r); }

// For |x| below STIRLING_START, but no pole.
real small_gamma(real x) {
  real n = rint(x), numerator = 1, denominator = 1 + reciprocal_gamma_tail(x - n);
  for (real k = 1; k < n; k++) numerator *= x - k;
  for (real k = 0; k <= -n; k++) denominator *= x + k;
  return numerator / denominator;
}

// log(gamma(x)) = (x - 1/2) (log(x) - 1) + log(sqrt(2 pi)) - 1/2 + a series in 1/x.
pair stirling(real x) {
  pair logarithm = extended_log(x);
  real reciprocal = 1 / x, z = reciprocal * reciprocal;
  pair lead = multiply_pairs(ordered_sum(x, -0.5f), (pair)(logarithm.head - 1, logarithm.tail));
  real rest = mad(reciprocal, STIRLING_POLYNOMIAL(z), LOG_ROOT_TWO_PI - 0.5f);
  return add_pairs(lead, (pair)(rest, LOG_ROOT_TWO_PI_LOW));
}

// A device may take a subnormal number for zero in a comparison, and not in `floor`.
INLINE bool is_pole(real x) { return x == 0 || (x < 0 && floor(x) == x); }

// gamma(x) gamma(-x).
INLINE real reflection(real x) { return -PI / (x * sinpi(x)); }

real tgamma(real x) {
  if (fabs(x) < power_of_two(-WIDTH)) return copysign(1 / x, x);
  if (is_pole(x)) return NAN;
  if (fabs(x) < STIRLING_START) return small_gamma(x);
  if (!is_finite(x)) return x;
  pair logarithm = stirling(fabs(x));
  if (x > 0) return scaled_exp(logarithm.head, logarithm.tail, 0);
  // Near a pole the result is normal where 1 / gamma(-x) is not.
  return scaled_exp(-logarithm.head, -logarithm.tail, FRACTION_BITS) * reflection(x) * power_of_two(-FRACTION_BITS);
}

real lgamma(real x) {
  if (!is_finite(x)) return fabs(x);
  if (is_pole(x)) return INFINITY;
  if (fabs(x) >= STIRLING_START) {
    pair logarithm = stirling(fabs(x));
    real value = is_finite(logarithm.tail) ? logarithm.head + logarithm.tail : logarithm.head;
    return x > 0 ? value : log(fabs(reflection(x))) - value;
  }
  real n = rint(x), r = x - n;
  if (n < 0 || n > 2) return log(fabs(small_gamma(x)));
  // The zeros at 1 and 2 need the logarithms of the factors, each near zero.
  return (n == 0 ? -log(fabs(x)) : n == 1 ? 0 : log1p(r)) - log1p(reciprocal_gamma_tail(r));
}

pair lgamma_r(real x) {
  real sign = is_pole(x) ? 0 : x < 0 && sinpi(x) < 0 ? -1 : 1;
  return (pair)(lgamma(x), sign);
}
