// Exact functions that take a number apart or put it together.

#define INT_MAX 0x7fffffff

real ldexp(real x, int n) {
  parts p = split(x);
  int exponent = clamp(p.exponent + clamp(n, -4 * BIAS, 4 * BIAS), -BIAS - WIDTH, BIAS + 1);
  return is_finite_nonzero(x) ? copysign(scale(mantissa(p), exponent), x) : special(x);
}

pair frexp(real x) {
  parts p = split(x);
  return is_finite_nonzero(x) ? (pair)(copysign(0.5f * mantissa(p), x), p.exponent + 1) : (pair)(special(x), 0);
}

int ilogb(real x) {
  if (is_finite_nonzero(x)) return split(x).exponent;
  return magnitude_bits(x) ? INT_MAX : -INT_MAX - 1;
}

real logb(real x) {
  if (is_finite_nonzero(x)) return split(x).exponent;
  return x == 0 ? -INFINITY : fabs(x);
}

pair modf(real x) {
  real whole = trunc(x);
  return (pair)(copysign(whole == x ? 0 : x - whole, x), whole);
}

pair fract(real x) {
  real whole = floor(x), fraction = x - whole;
  if (fraction == 1) fraction = from_bits(bits_of(1) - 1);
  return (pair)(fabs(x) == INFINITY ? copysign(0, x) : whole == 0 ? copysign(fraction, x) : fraction, whole);
}

real round(real x) { return trunc(x + copysign(from_bits(bits_of(0.5f) - 1), x)); }
