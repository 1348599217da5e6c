// Lengths and reciprocal roots. CUDA's bounds leave room for one rounding, so each is refined once in pairs.

// A sum of squares, of numbers that were divided by 2^exponent to keep it in range.
typedef struct {
  pair sum;
  int exponent;
} squares;

INLINE word larger(word a, word b) { return a > b ? a : b; }

INLINE pair add_square(pair sum, real x) {
  pair square = exact_product(x, x), total = exact_sum(sum.head, square.head);
  return (pair)(total.head, total.tail + (sum.tail + square.tail));
}

INLINE squares sum_of_squares(real4 v) {
  word largest = larger(larger(magnitude_bits(v.s0), magnitude_bits(v.s1)), larger(magnitude_bits(v.s2), magnitude_bits(v.s3)));
  int exponent = clamp((int)(largest >> FRACTION_BITS) - BIAS, 1 - BIAS, BIAS - 1);
  v *= power_of_two(-exponent);
  return (squares){add_square(add_square(add_square(exact_product(v.s0, v.s0), v.s1), v.s2), v.s3), exponent};
}

INLINE bool has_infinity(real4 v) {
  return fabs(v.s0) == INFINITY || fabs(v.s1) == INFINITY || fabs(v.s2) == INFINITY || fabs(v.s3) == INFINITY;
}

// 1 - a * b, where that is nearly 0.
INLINE real shortfall(pair a, pair b) {
  pair product = multiply_pairs(a, b);
  return (1 - product.head) - product.tail;
}

real length(real4 v) {
  squares s = sum_of_squares(v);
  real root = __opencl_sqrt(s.sum.head);
  real refined = root + (residual(-root, root, s.sum.head) + s.sum.tail) / (2 * root);
  return has_infinity(v) ? INFINITY : root == 0 ? 0 : refined * power_of_two(s.exponent);
}

real inverse_length(real4 v) {
  squares s = sum_of_squares(v);
  real root = __opencl_rsqrt(s.sum.head);
  real refined = mad(root * 0.5f, shortfall(s.sum, exact_product(root, root)), root);
  return has_infinity(v) ? 0 : s.sum.head == 0 ? INFINITY : refined * power_of_two(-s.exponent);
}

real rcbrt(real x) {
  if (!is_finite_nonzero(x)) return 1 / x;
  parts p = split(x);
  int third = p.exponent * (0x10000 / 3 + 1) >> 16;  // Near enough to exponent / 3.
  real cube = mantissa(p) * power_of_two(p.exponent - 3 * third), root = 1 / __opencl_cbrt(cube);
  root = mad(root * THIRD, shortfall(exact_product(cube, root), exact_product(root, root)), root);
  return copysign(root * power_of_two(-third), x);
}
