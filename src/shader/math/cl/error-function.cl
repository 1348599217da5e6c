// The error function and its complement.

real erfc(real x) {
  real a = fabs(limit(x, BY_WIDTH(10.25f, 27.5f)));
  real t = divide(a - 3, a + 3);
  pair square = exact_product(a, a);
  real result = ERFC_POLYNOMIAL(t) / mad(a, 2, 1) * scaled_exp(-square.head, -square.tail, 0);
  return x < 0 ? 2 - result : x == 0 ? 1 : result;
}

// For a >= 1. Only its absolute error matters to erf, and in float the hardware's Exp2 is good enough for that.
INLINE real rough_erfc(real a) {
#if WIDTH == 32
  real t = limit(a, 4) - 1;
  return __glsl_Exp2(LOG2_ERFC_POLYNOMIAL(t));
#else
  return erfc(a);
#endif
}

real erf(real x) {
  real a = fabs(x), z = x * x;
  return copysign(a < 1 ? mad(a, ERF_POLYNOMIAL(z), a) : 1 - rough_erfc(a), x);
}
