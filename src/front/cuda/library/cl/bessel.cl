// Bessel functions. Below 8 each is in pieces that have a zero as a factor, which keeps the relative error small there.

// The large-argument form: sqrt(2 / pi x) (p cos(phase) - q sin(phase)), with phase = x - (2 * quarters + 1) pi / 4.
real bessel_wave(real x, int order, int quarters) {
  if (x == INFINITY) return 0;
  real inverse = 8 / x, t = inverse * inverse;
  real p = order ? P1_POLYNOMIAL(t) : P0_POLYNOMIAL(t), q = inverse * (order ? Q1_POLYNOMIAL(t) : Q0_POLYNOMIAL(t));
  real sine = __opencl_sin(x), cosine = __opencl_cos(x), sum = sine + cosine, difference = sine - cosine;
  real wave = quarters == 1 ? p * difference + q * sum : p * sum - q * difference;
  return (quarters == 2 ? -wave : wave) * INVERSE_ROOT_PI * __opencl_rsqrt(x);
}

real j0(real x) {
  real a = fabs(x);
  if (a < 1) {
    real t = a * a;
    return mad(t, J0_SMALL_POLYNOMIAL(t), 1);
  }
  J0_PIECES(a)
  return bessel_wave(a, 0, 0);
}

INLINE real j1_of_magnitude(real a) {
  if (a < 2) {
    real t = a * a;
    return a * mad(t, J1_SMALL_POLYNOMIAL(t), 0.5f);
  }
  J1_PIECES(a)
  return bessel_wave(a, 1, 1);
}

real j1(real x) { return from_bits(bits_of(j1_of_magnitude(fabs(x))) ^ (bits_of(x) & SIGN_BIT)); }

real y0(real x) {
  if (x < 0.5f) {
    real t = x * x;
    return mad(2 * INVERSE_PI * __opencl_log(x), j0(x), Y0_SMALL_POLYNOMIAL(t));
  }
  Y0_PIECES(x)
  return bessel_wave(x, 0, 1);
}

real y1(real x) {
  if (x == 0) return -INFINITY;
  if (x < 1.25f) {
    real t = x * x;
    return mad(2 * INVERSE_PI * __opencl_log(x), j1(x), x * Y1_SMALL_POLYNOMIAL(t)) - 2 * INVERSE_PI / x;
  }
  Y1_PIECES(x)
  return bessel_wave(x, 1, 2);
}

// From orders 0 and 1 up to n, by the recurrence that both kinds obey.
INLINE real raise_order(real zeroth, real first, int n, real x) {
  for (int order = 1; order < n && is_finite(first); order++) {
    real next = 2 * (real)order * first / x - zeroth;
    zeroth = first, first = next;
  }
  return n == 0 ? zeroth : first;
}

real yn(int n, real x) { return n < 0 ? NAN : raise_order(y0(x), y1(x), n, x); }

// Past order |x| the recurrence is unstable going up, so the ratios of neighbouring orders are found going down.
real jn(int n, real x) {
  if (n < 0 || is_nan(x)) return NAN;
  int stable = fabs(x) < n ? (int)fabs(x) : n;
  real result = raise_order(j0(x), j1(x), stable, x), ratio = 0;
  for (int order = stable < n ? n + 16 + (int)(4 * __opencl_sqrt(n)) : 0; order > stable; order--) {
    ratio = x / mad(-x, ratio, 2 * (real)order);
    if (order <= n) result *= ratio;
  }
  return result;
}

// factor * exp(a) / sqrt(a), in steps that overflow only if the result does.
INLINE real grown(real factor, real a) {
  real root = __opencl_exp(0.5f * a);
  return root == INFINITY ? root : factor / square_root(a) * root * root;
}

real cyl_bessel_i0(real x) {
  real a = fabs(x), t = a < 8 ? a * a : 8 / a - 0.5f;
  return a < 8 ? mad(t, I0_SMALL_POLYNOMIAL(t), 1) : grown(I0_LARGE_POLYNOMIAL(t), a);
}

real cyl_bessel_i1(real x) {
  real a = fabs(x), t = a < 8 ? a * a : 8 / a - 0.5f;
  return copysign(a < 8 ? a * mad(t, I1_SMALL_POLYNOMIAL(t), 0.5f) : grown(I1_LARGE_POLYNOMIAL(t), a), x);
}
