// The error function and its complement.

real erfc(real x) {
  real a = fabs(limit(x, BY_WIDTH(10.25f, 27.5f)));
  real t = divide(a - 3, a + 3);
  pair square = exact_product(a, a);
  real result = divide(ERFC_POLYNOMIAL(t), mad(a, 2, 1)) * scaled_exp(-square.head, -square.tail, 0);
  return x < 0 ? 2 - result : x == 0 ? 1 : result;
}

real erf(real x) {
  real a = fabs(x), z = x * x;
  return copysign(a < 1 ? mad(a, ERF_POLYNOMIAL(z), a) : 1 - erfc(a), x);
}
