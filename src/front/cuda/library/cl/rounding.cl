// Arithmetic and conversions under any rounding mode. They work in integers, where no device flushes subnormals.

enum { NEAREST_EVEN, TOWARD_ZERO, UP, DOWN, NEAREST_AWAY, TO_ODD };

#if WIDTH == 32
typedef ulong double_word;
#else
typedef unsigned _BitInt(128) double_word;
#endif

// Where a significand has its leading bit while it is rounded.
#define TOP (WIDTH - 2)

// Sets the lowest bit if any that is shifted out was set.
#define SHIFT_STICKY(type, value, count) \
  ((count) >= (int)sizeof(type) * 8 ? (type)((value) != 0) : (value) >> (count) | ((value) >> (count) << (count) != (value)))

// The bits, without a sign, of significand * 2^(exponent - TOP) in a format whose largest finite number is `largest`.
INLINE word round_magnitude(word significand, int exponent, bool negative, int mode, int bias, int fraction_bits, word largest) {
  int below_normal = 1 - bias - exponent;
  if (below_normal > 0) significand = SHIFT_STICKY(word, significand, below_normal);
  int dropped = TOP - fraction_bits;
  word mask = ((word)1 << dropped) - 1;
  word is_odd = significand >> dropped & 1;
  bool outward = mode == (negative ? DOWN : UP), nearest = mode == NEAREST_EVEN || mode == NEAREST_AWAY;
  word increment = nearest ? (mask >> 1) + (mode == NEAREST_AWAY ? 1 : is_odd) : outward || (mode == TO_ODD && !is_odd) ? mask : 0;
  word bits = ((significand + increment) >> dropped) + ((word)clamp(exponent + bias - 1, 0, 2 * bias + 1) << fraction_bits);
  return bits > largest ? largest + (nearest || outward) : bits;
}

INLINE real with_sign(word magnitude, bool negative) { return from_bits(magnitude | (negative ? SIGN_BIT : 0)); }

real round_real(word significand, int exponent, int negative, int mode) {
  return with_sign(round_magnitude(significand, exponent, negative, mode, BIAS, FRACTION_BITS, INFINITY_BITS - 1), negative);
}

// The bits of x in a smaller format. One that saturates gives `largest` for an infinity too.
uint narrow(real x, int mode, int exponent_bits, int fraction_bits, uint largest, int saturates) {
  uint sign = 1u << (exponent_bits + fraction_bits), bits = magnitude_bits(x) == 0 ? 0 : largest + 1;
  if (magnitude_bits(x) > INFINITY_BITS) return sign - 1;
  if (is_finite_nonzero(x)) {
    parts p = split(x);
    int bias = (1 << (exponent_bits - 1)) - 1;
    bits = round_magnitude(p.significand << (TOP - FRACTION_BITS), p.exponent, is_negative(x), mode, bias, fraction_bits, largest);
  }
  return (saturates && bits > largest ? largest : bits) | (is_negative(x) ? sign : 0);
}

// Where another operand is zero, infinite or NaN, only the sign of a finite one matters.
INLINE real sign_if_finite(real x) { return is_finite_nonzero(x) ? with_sign(bits_of(1), is_negative(x)) : x; }

real rounded_fma(real a, real b, real c, int mode) {
  bool negative = is_negative(a) != is_negative(b), subtracts = negative != is_negative(c);
  if (!is_finite(a) || !is_finite(b) || !is_finite(c)) return sign_if_finite(a) * sign_if_finite(b) + sign_if_finite(c);
  if (!magnitude_bits(a) || !magnitude_bits(b)) return magnitude_bits(c) || !subtracts ? c : with_sign(0, mode == DOWN);
  // Both terms get their unit at this bit, with room for a carry above and for a short exact shift below.
  const int unit = 2 * WIDTH - 5;
  parts pa = split(a), pb = split(b);
  double_word sum = (double_word)pa.significand * pb.significand << (unit - 2 * FRACTION_BITS);
  int exponent = pa.exponent + pb.exponent;
  if (magnitude_bits(c)) {
    parts pc = split(c);
    double_word addend = (double_word)pc.significand << (unit - FRACTION_BITS);
    int gap = pc.exponent - exponent, distance = gap > 0 ? gap : -gap;
    double_word large = gap > 0 ? addend : sum, small = gap > 0 ? sum : addend;
    small = SHIFT_STICKY(double_word, small, distance);
    if (gap > 0) exponent = pc.exponent, negative = is_negative(c);
    if (subtracts && large == small) return with_sign(0, mode == DOWN);
    if (subtracts && large < small) negative = !negative;
    sum = !subtracts ? large + small : large < small ? small - large : large - small;
  }
  word upper = sum >> WIDTH;
  int shift = (upper ? leading_zeros(upper) : WIDTH + leading_zeros(sum)) - 1;
  sum <<= shift;
  return round_real((word)(sum >> WIDTH) | ((word)sum != 0), exponent + WIDTH + TOP - unit - shift, negative, mode);
}

// A quotient or root is found to this many bits after the point: the hardware's is a guess, and its remainder, which
// is small enough for a word, corrects it.
#define GUESS_BITS (FRACTION_BITS + 2)

real rounded_divide(real a, real b, int mode) {
  if (!is_finite_nonzero(a) || !is_finite_nonzero(b)) return sign_if_finite(a) / sign_if_finite(b);
  parts pa = split(a), pb = split(b);
  int is_smaller = pa.significand < pb.significand;
  word quotient = mantissa(pa) / mantissa(pb) * power_of_two(GUESS_BITS + is_smaller);
  signed_word rest = (pa.significand << (GUESS_BITS + is_smaller)) - quotient * pb.significand;
  for (; rest < 0; rest += pb.significand) quotient--;
  for (; rest >= (signed_word)pb.significand; rest -= pb.significand) quotient++;
  int exponent = pa.exponent - pb.exponent - is_smaller;
  return round_real(quotient << (TOP - GUESS_BITS) | (rest != 0), exponent, is_negative(a) != is_negative(b), mode);
}

real rounded_sqrt(real x, int mode) {
  if (!is_finite_nonzero(x) || is_negative(x)) return is_negative(x) && magnitude_bits(x) ? NAN : x;
  parts p = split(x);
  int is_odd = p.exponent & 1;
  word root = __opencl_sqrt(mantissa(p) * power_of_two(is_odd)) * power_of_two(GUESS_BITS);
  signed_word rest = (p.significand << (2 * GUESS_BITS - FRACTION_BITS + is_odd)) - root * root;
  for (; rest < 0; root--) rest += 2 * root - 1;
  for (; rest > (signed_word)(2 * root); root++) rest -= 2 * root + 1;
  return round_real(root << (TOP - GUESS_BITS) | (rest != 0), p.exponent >> 1, false, mode);
}

#if WIDTH == 32
// To nearest. No such root is a tie, so one bit past the last decides.
real rounded_rsqrt(real x) {
  if (!is_finite_nonzero(x) || is_negative(x)) return is_negative(x) && magnitude_bits(x) ? NAN : 1 / x;
  parts p = split(x);
  int is_odd = p.exponent & 1;
  long square = (long)p.significand << is_odd;
  uint root = __opencl_rsqrt(mantissa(p) * power_of_two(is_odd)) * power_of_two(GUESS_BITS);
  // The power of two that this is compared with has no bits in 64.
  long rest = -(long)((ulong)root * root * square);
  for (; rest < 0; root--) rest += (2 * root - 1) * square;
  for (; rest >= (2 * root + 1) * square; root++) rest -= (2 * root + 1) * square;
  return (real)((root + 1) >> 1) * power_of_two(1 - GUESS_BITS - (p.exponent >> 1));
}

// For halves or bfloats held in floats. The result is rounded to odd, so that the caller's rounding is the only one.
real short_fma(real a, real b, real c) {
  real product = a * b;
  if (RARELY(!(fabs(product) < 0x1p126f && (fabs(product) > 0x1p-100f || a == 0 || b == 0) && fabs(c) < 0x1p126f))) {
    return rounded_fma(a, b, c, TO_ODD);
  }
  pair sum = exact_sum(product, c);
  return sum.tail == 0 ? sum.head : from_bits((bits_of(sum.head) - (is_negative(sum.head) != is_negative(sum.tail))) | 1);
}

real from_e4m3(uint bits) {
  uint magnitude = bits & 0x7f;
  word widened = magnitude < 8 ? bits_of(magnitude * 0x1p-9f) : (magnitude << 20) + ((BIAS - 7) << FRACTION_BITS);
  return magnitude == 0x7f ? NAN : from_bits(widened | (bits << 24 & SIGN_BIT));
}
#endif
