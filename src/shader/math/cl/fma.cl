// Fused multiply-add for devices whose Fma rounds twice.

// Rounds an inexact pair to its neighbour with an odd last bit, which a later, coarser rounding cannot take for a tie.
INLINE real round_to_odd(pair p) {
  word bits = bits_of(p.head);
  if (p.tail == 0) return p.head;
  return from_bits((bits - (is_negative(p.head) != is_negative(p.tail))) | 1);
}

// (p.head + p.tail) * 2^n rounded once: where the result is subnormal, p.head alone may be a tie that p.tail breaks.
INLINE real scale_pair(pair p, int n) {
  real result = ldexp(p.head, n);
  if (magnitude_bits(result) > IMPLICIT_BIT || p.tail == 0) return result;
  real half_step = ldexp(1, -BIAS - FRACTION_BITS - n);
  bool tie = fabs(p.head - ldexp(result, -n)) == half_step;
  return tie ? copysign(ldexp(p.head + copysign(half_step, p.tail), n), p.head) : result;
}

real fma(real a, real b, real c) {
  if (!is_finite_nonzero(a) || !is_finite_nonzero(b)) return a * b + c;
  if (!is_finite_nonzero(c)) return c == 0 ? a * b : c;
  parts pa = split(a), pb = split(b), pc = split(c);
  int exponent = pa.exponent + pb.exponent, gap = pc.exponent - exponent;
  if (gap > FRACTION_BITS + 5) return c;
  // Far below the product only the sign of the addend matters.
  int least = -2 * FRACTION_BITS - 8;
  real addend = copysign(mantissa(pc), c) * power_of_two(gap < least ? least : gap);
  pair product = exact_product(copysign(mantissa(pa), a), copysign(mantissa(pb), b));
  pair sum = exact_sum(addend, product.head);
  return scale_pair(exact_sum(sum.head, round_to_odd(exact_sum(sum.tail, product.tail))), exponent);
}

#if WIDTH == 32
// For halves held in floats: their product is exact, and the caller rounds the sum to half.
real fma_of_halves(real a, real b, real c) {
  pair sum = exact_sum(a * b, c);
  return is_finite(sum.head) ? round_to_odd(sum) : sum.head;
}
#endif
