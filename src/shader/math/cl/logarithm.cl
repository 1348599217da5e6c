// Logarithms: x = 2^n (1 + f) with 1 + f between sqrt(1/2) and sqrt(2). Vulkan's Log2 is too coarse near 1.

typedef struct {
  real n, f;
  // x, scaled if subnormal. A device may flush x in that product and not in a comparison, so this is what to test.
  real normal;
} log_parts;

// n and f are for a positive, finite x.
INLINE log_parts split_for_log(real x) {
  bool subnormal = x < from_bits(IMPLICIT_BIT);
  real normal = subnormal ? x * power_of_two(FRACTION_BITS) : x;
  word bits = bits_of(normal);
  word exponent = (bits - bits_of(ROOT_HALF)) & ~FRACTION_MASK;
  real n = (int)((signed_word)exponent >> FRACTION_BITS);
  return (log_parts){subnormal ? n - FRACTION_BITS : n, from_bits(bits - exponent) - 1, normal};
}

// log(1 + f) - f. In double a polynomial in f would be too long, so this is 2 atanh(s) - f, where 2 s - f = -s f.
INLINE real log_tail(real f) {
  if (WIDTH == 32) return f * f * LOG_POLYNOMIAL(f);
  real s = f / (2 + f), z = s * s;
  return s * mad(2 * z, ATANH_POLYNOMIAL(z), -f);
}

INLINE real with_log_specials(real x, real result) {
  return x > 0 && x < INFINITY ? result : x == 0 ? -INFINITY : x * INFINITY + INFINITY;
}

real log(real x) {
  log_parts p = split_for_log(x);
  return with_log_specials(p.normal, mad(p.n, LN2, p.f + log_tail(p.f)));
}

real log2(real x) {
  log_parts p = split_for_log(x);
  return with_log_specials(p.normal, p.n + mad(p.f, LOG2_E, log_tail(p.f) * LOG2_E));
}

real log10(real x) {
  log_parts p = split_for_log(x);
  real small = mad(log_tail(p.f), LOG10_E, mad(p.f, LOG10_E_LOW, p.n * LOG10_2_LOW));
  return with_log_specials(p.normal, mad(p.n, LOG10_2, mad(p.f, LOG10_E, small)));
}

real log1p(real x) {
  real sum = 1 + x;
  log_parts p = split_for_log(sum);
  real f = p.n == 0 ? x : p.f;
  real lost = p.n == 0 ? 0 : (x - (sum - 1)) / sum;
  real result = mad(p.n, LN2_SHORT, f + (log_tail(f) + mad(p.n, LN2_SHORT_LOW, lost)));
  return with_log_specials(sum, copysign(result, x));
}

// atanh(s) - s. A double's exponents reach further, so that its powers need more bits of this.
INLINE pair atanh_tail(pair s) {
  real z = s.head * s.head;
  if (WIDTH == 32) return (pair)(z * mad(s.head, ATANH_POLYNOMIAL(z), s.tail), 0);
  pair factor = ordered_sum(THIRD, mad(z, ATANH_BEYOND_CUBIC_POLYNOMIAL(z), THIRD_LOW));
  return multiply_pairs(multiply_pairs(multiply_pairs(s, s), s), factor);
}

// The logarithm of a positive, finite x, with enough extra bits to survive being an exponent.
pair extended_log(real x) {
  log_parts p = split_for_log(x);
  pair s = divide_by_pair(p.f, ordered_sum(2, p.f));
  pair half_log = add_pairs(s, atanh_tail(s));
  pair sum = add_pairs((pair)(p.n * LN2_SHORT, p.n * LN2_SHORT_LOW), (pair)(2 * half_log.head, 2 * half_log.tail));
  return ordered_sum(sum.head, sum.tail);
}
