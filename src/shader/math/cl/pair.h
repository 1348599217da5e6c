// Arithmetic beyond working precision. A pair stands for head + tail, where the tail is much the smaller.

#define head s0
#define tail s1

INLINE real upper_half(real a) {
  word unit = (word)1 << (FRACTION_BITS / 2 + 1);
  return from_bits((bits_of(a) + unit / 2) & -unit);
}

// a * b exactly, unless it overflows or underflows.
INLINE pair exact_product(real a, real b) {
  real product = a * b;
  if (GPU) return (pair)(product, mad(a, b, -product));
  real a1 = upper_half(a), a2 = a - a1, b1 = upper_half(b), b2 = b - b1;
  return (pair)(product, mad(a2, b2, mad(a2, b1, mad(a1, b2, mad(a1, b1, -product)))));
}

// a * b + c, accurate on every device even where the sum cancels.
INLINE real residual(real a, real b, real c) {
  if (GPU) return mad(a, b, c);
  pair product = exact_product(a, b);
  return (product.head + c) + product.tail;
}

// a + b exactly, where a is zero or has the larger exponent.
INLINE pair ordered_sum(real a, real b) {
  real sum = a + b;
  return (pair)(sum, b - (sum - a));
}

INLINE pair exact_sum(real a, real b) {
  real sum = a + b, from_b = sum - a;
  return (pair)(sum, (a - (sum - from_b)) + (b - from_b));
}

// Where a is zero or the larger.
INLINE pair add_pairs(pair a, pair b) {
  pair sum = ordered_sum(a.head, b.head);
  return (pair)(sum.head, sum.tail + (a.tail + b.tail));
}

INLINE pair multiply_pairs(pair a, pair b) {
  pair product = exact_product(a.head, b.head);
  return (pair)(product.head, mad(a.head, b.tail, mad(a.tail, b.head, product.tail)));
}

INLINE pair divide_by_pair(real a, pair b) {
  real reciprocal = 1 / b.head, quotient = a * reciprocal;
  return (pair)(quotient, mad(-quotient, b.tail, residual(-quotient, b.head, a)) * reciprocal);
}

// a / b to about half an ULP, where the hardware's float division may be off by 2.5. For moderate b other than zero.
INLINE real divide(real a, real b) {
  if (WIDTH == 64) return a / b;
  real reciprocal = 1 / b, quotient = a * reciprocal;
  // An unfused residual goes wrong once its partial products are flushed.
  return GPU || fabs(a) > 0x1p-90f ? mad(residual(-quotient, b, a), reciprocal, quotient) : quotient;
}

// The square root of a finite x to about half an ULP.
INLINE real square_root(real x) {
  if (WIDTH == 64) return __glsl_Sqrt(x);
  real reciprocal = __glsl_InverseSqrt(x), root = x * reciprocal;
  real refined = mad(residual(-root, root, x), 0.5f * reciprocal, root);
  return x == 0 ? x : refined;
}
