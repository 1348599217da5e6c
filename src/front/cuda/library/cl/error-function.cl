// The relatives and inverses of the error function.

// factor * exp(share * x^2), where share is a power of two. The square is not rounded.
INLINE real times_exp_of_square(real factor, real x, real share) {
  pair square = exact_product(x, x) * share;
  real power = __opencl_exp(square.head);
  return is_finite_nonzero(power) ? mad(factor, square.tail, factor) * power : power;
}

real erfcx(real x) {
  real a = fabs(x);
  // From the rounding errors of the sums too, so that t is rounded only once.
  pair above = exact_sum(a, -3), below = exact_sum(a, 3);
  real inverse = 1 / below.head, t = above.head * inverse;
  t = mad(mad(-t, below.tail, residual(-t, below.head, above.head) + above.tail), inverse, t);
  pair quotient = divide_by_pair(ERFCX_POLYNOMIAL(t), exact_sum(2 * a, 1));
  real result = a < power_of_two(FRACTION_BITS) ? quotient.head + quotient.tail : INVERSE_ROOT_PI * 0.25f / (a * 0.25f);
  return x < 0 ? times_exp_of_square(2, x, 1) - result : x == 0 ? 1 : result;
}

// Near zero, OpenCL's bound lets more through than CUDA's.
real erfc(real x) { return fabs(x) < 0.5f ? 1 - __opencl_erf(x) : __opencl_erfc(x); }

real normcdf(real x) {
  if (!(x < -1)) return 0.5f * erfc(-x * ROOT_HALF);
  return times_exp_of_square(0.5f * erfcx(-x * ROOT_HALF), x, -0.5f);
}

// The inverse of erf at x >= 0. The caller knows `complement`, 1 - x, without rounding where it is small.
real inverse_erf(real x, real complement) {
  real w = -__opencl_log1p(-x * x);
  if (x > 0.75f) w = -__opencl_log(complement * (2 - complement));
  if (w < 4) {
    real t = w - 1;
    return mad(x, ERFINV_POLYNOMIAL(t), x);
  }
  if (complement == 0) return INFINITY;
  // Newton's method on the logarithm of erfc, from the first terms of its expansion at infinity.
  real target = -__opencl_log(complement), root = __opencl_sqrt(target - 0.5f * __opencl_log(PI * target));
  for (int step = 0; step < BY_WIDTH(3, 4); step++) {
    real scaled = erfcx(root);
    root += (residual(-root, root, target) + __opencl_log(scaled)) * scaled * (0.5f / INVERSE_ROOT_PI);
  }
  return root;
}

real erfinv(real x) { return copysign(inverse_erf(fabs(x), 1 - fabs(x)), x); }

real erfcinv(real y) { return copysign(inverse_erf(fabs(1 - y), y < 1 ? y : 2 - y), 1 - y); }

real normcdfinv(real p) { return erfcinv(2 * p) * (-2 * ROOT_HALF); }
