// Hyperbolic functions and their inverses.

real sinh(real x) {
  real a = fabs(x), z = x * x;
  if (a < 1) return copysign(mad(a * z, SINH_POLYNOMIAL(z), a), x);
  real half_exp = scaled_exp(a, 0, -1);
  return copysign(half_exp - 0.25f / half_exp, x);
}

real cosh(real x) {
  real half_exp = scaled_exp(fabs(x), 0, -1);
  return half_exp + 0.25f / half_exp;
}

real tanh(real x) {
  real a = fabs(x), z = x * x;
#if GPU && WIDTH == 32
  // The exponent's rounding error grows with it, but the quotient's share of the result falls much faster.
  // Both ways are so short that a branch would cost more than it saves.
  real large = mad(1 / (__glsl_Exp2(a * (2 * LOG2_E)) + 1), -2, 1), small = mad(a * z, TANH_POLYNOMIAL(z), a);
  return copysign(a < 0.625f ? small : large, x);
#else
  return copysign(a < 0.625f ? mad(a * z, TANH_POLYNOMIAL(z), a) : 1 - 2 / (exp(2 * a) + 1), x);
#endif
}

// From here on, sqrt(x^2 + 1) and sqrt(x^2 - 1) are x.
#define DWARFS_ONE power_of_two(WIDTH / 2)

real asinh(real x) {
  real a = fabs(x), z = x * x;
  return copysign(a > DWARFS_ONE ? log(a) + LN2 : log1p(a + z / (1 + square_root(z + 1))), x);
}

real acosh(real x) {
  if (x > DWARFS_ONE) return log(x) + LN2;
  real t = x - 1;
  return x < 1 ? NAN : log1p(t + square_root(mad(t, t, 2 * t)));
}

real atanh(real x) {
  real a = fabs(x);
  if (a >= 1) return a == 1 ? x * INFINITY : NAN;
  return copysign(0.5f * log1p(divide(2 * a, 1 - a)), x);
}
