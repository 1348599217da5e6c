// Doubles for devices without them: IEEE 754 arithmetic on their bits, rounded to nearest, subnormals included.
#if WIDTH == 64

typedef unsigned _BitInt(128) wide;

#define QUIET_BIT (IMPLICIT_BIT >> 1)
#define NAN_BITS (INFINITY_BITS | QUIET_BIT)
#define ONE_BITS ((word)BIAS << FRACTION_BITS)

INLINE word magnitude_of(word x) { return x & ~SIGN_BIT; }
INLINE bool holds_nan(word x) { return magnitude_of(x) > INFINITY_BITS; }
INLINE bool holds_infinity(word x) { return magnitude_of(x) == INFINITY_BITS; }
INLINE bool holds_zero(word x) { return magnitude_of(x) == 0; }
INLINE bool holds_number(word x) { return magnitude_of(x) - 1 < INFINITY_BITS - 1; }
INLINE parts parts_of(word x) { return split(from_bits(x)); }

// The lowest bit of the result is set if any set bit is shifted out. `count` is not negative.
INLINE word shift_sticky(word x, int count) {
  count = count < 63 ? count : 63;
  return x >> count | (x >> count << count != x);
}

// The double nearest to significand * 2^(exponent - 62), for a significand from 1 to below 2^63.
word soft_round(word sign, word significand, int exponent) {
  int room = leading_zeros(significand) - 1;
  int field = exponent - room + BIAS;
  if (field > 2 * BIAS) return sign | INFINITY_BITS;
  significand = shift_sticky(significand << room, field < 1 ? 1 - field : 0);
  word rounded = (significand + 0x1ff + (significand >> 10 & 1)) >> 10;
  // The leading bit, and a carry out of the fraction, go into the exponent.
  return sign | (((word)(field < 1 ? 0 : field - 1) << FRACTION_BITS) + rounded);
}

word soft_add(word a, word b) {
  bool swaps = magnitude_of(a) < magnitude_of(b);
  word large = swaps ? b : a, small = swaps ? a : b;
  if (magnitude_of(large) >= INFINITY_BITS) return holds_nan(large) || (a ^ b) == SIGN_BIT ? NAN_BITS : large;
  if (holds_zero(small)) return holds_zero(large) ? a & b : large;
  if ((a ^ b) == SIGN_BIT) return 0;
  parts high = parts_of(large), low = parts_of(small);
  word addend = shift_sticky(low.significand << 9, high.exponent - low.exponent);
  return soft_round(large & SIGN_BIT, (high.significand << 9) + ((a ^ b) & SIGN_BIT ? -addend : addend), high.exponent + 1);
}

// Where a or b is zero, infinite or no number.
INLINE word special_product(word a, word b) {
  bool zero = holds_zero(a) || holds_zero(b), infinite = holds_infinity(a) || holds_infinity(b);
  if (holds_nan(a) || holds_nan(b) || (zero && infinite)) return NAN_BITS;
  return ((a ^ b) & SIGN_BIT) | (zero ? 0 : INFINITY_BITS);
}

// From 2^124 to below 2^126.
INLINE wide product_of(parts a, parts b) { return (wide)(a.significand << 10) * (b.significand << 10); }
INLINE word upper_sticky(wide x) { return (word)(x >> 64) | ((word)x != 0); }

word soft_multiply(word a, word b) {
  if (!holds_number(a) || !holds_number(b)) return special_product(a, b);
  parts pa = parts_of(a), pb = parts_of(b);
  return soft_round((a ^ b) & SIGN_BIT, upper_sticky(product_of(pa, pb)), pa.exponent + pb.exponent + 2);
}

word soft_fma(word a, word b, word c) {
  word sign = (a ^ b) & SIGN_BIT;
  if (!holds_number(a) || !holds_number(b)) {
    word product = special_product(a, b);
    if (holds_zero(product)) return holds_zero(c) ? product & c : c;
    return holds_nan(c) || (product ^ c) == SIGN_BIT ? NAN_BITS : product;
  }
  if (magnitude_of(c) >= INFINITY_BITS) return c;
  parts pa = parts_of(a), pb = parts_of(b), pc = parts_of(c);
  wide product = product_of(pa, pb), addend = holds_zero(c) ? 0 : (wide)pc.significand << 72;
  int exponent = pa.exponent + pb.exponent, gap = holds_zero(c) ? 0 : pc.exponent - exponent;
  wide large = gap > 0 ? addend : product, small = gap > 0 ? product : addend;
  int count = clamp(gap > 0 ? gap : -gap, 0, 127);
  small = small >> count | (small >> count << count != small);
  bool opposed = sign != (c & SIGN_BIT);
  wide sum = opposed ? large - small : large + small;
  bool flips = sum >> 127;
  if (flips) sum = -sum;
  if (sum == 0) return 0;
  // After a deep cancellation the bits that count are in the lower half.
  int room = sum >> 64 ? leading_zeros(sum >> 64) - 1 : 63;
  sign ^= (word)((opposed && gap > 0) != flips) << 63;
  return soft_round(sign, upper_sticky(sum << room), exponent + (gap > 0 ? gap : 0) + 2 - room);
}

// Long division in digits of 11 bits. A digit is guessed from the leading bits, and may be one too low.
word soft_divide(word a, word b) {
  if (!holds_number(a) || !holds_number(b)) {
    return special_product(a, holds_zero(b) || holds_infinity(b) ? b ^ INFINITY_BITS : b);
  }
  parts pa = parts_of(a), pb = parts_of(b);
  word divisor = pb.significand, rest = pa.significand, quotient = 0;
  uint reciprocal = 0xffffffffu / ((uint)(divisor >> 37) + 1);
#pragma unroll
  for (int step = 0; step < 5; step++) {
    uint digit = (uint)(rest >> 39) * reciprocal >> 19;
    rest = (rest << 11) - digit * divisor;
    quotient = (quotient << 11) + digit;
  }
  if (rest >= divisor) quotient++, rest -= divisor;
  return soft_round((a ^ b) & SIGN_BIT, quotient << 1 | (rest != 0), pa.exponent - pb.exponent + 6);
}

word soft_sqrt(word x) {
  if (holds_zero(x) || x == INFINITY_BITS) return x;
  if (x > INFINITY_BITS) return NAN_BITS;
  parts p = parts_of(x);
  word rest = p.significand << (1 + (p.exponent & 1)), root = 0;
  for (word bit = IMPLICIT_BIT << 1; bit; bit >>= 1) {
    word trial = 2 * root + bit;
    if (trial <= rest) rest -= trial, root += bit;
    rest <<= 1;
  }
  return soft_round(0, root << 1 | (rest != 0), (p.exponent >> 1) + 8);
}

// To a whole number, under one of the four modes.
word soft_whole(word x, int mode) {
  word magnitude = magnitude_of(x);
  int dropped = BIAS + FRACTION_BITS - (int)(magnitude >> FRACTION_BITS);
  if (dropped <= 0 || magnitude == 0) return x;
  bool away = rounds_away(mode, x >> 63), nearest = mode == TO_NEAREST_EVEN;
  if (dropped > FRACTION_BITS) {
    return (x & SIGN_BIT) | (away || (nearest && magnitude > ONE_BITS - IMPLICIT_BIT) ? ONE_BITS : 0);
  }
  word mask = ((word)1 << dropped) - 1;
  return (x + (nearest ? (mask >> 1) + (x >> dropped & 1) : away ? mask : 0)) & ~mask;
}

word soft_from_integer(word magnitude, int negative) {
  if (magnitude == 0) return 0;
  int halved = magnitude >> 63;
  return soft_round((word)negative << 63, magnitude >> halved | (magnitude & halved), 62 + halved);
}

word soft_from_float(uint x) {
  uint magnitude = x & 0x7fffffff;
  int shift = magnitude >> 23 ? 0 : __builtin_clz(magnitude | 1) - 8;
  int rebias = magnitude >= 0x7f800000 ? 2 * (BIAS - 127) : BIAS - 127 - shift;
  return (word)(x >> 31) << 63 | (magnitude ? ((word)(magnitude << shift) << 29) + ((word)rebias << FRACTION_BITS) : 0);
}

uint soft_to_float(word x) {
  int field = (int)(magnitude_of(x) >> FRACTION_BITS) - BIAS + 127;
  uint significand = shift_sticky((x & FRACTION_MASK) | IMPLICIT_BIT, 22 + (field < 1 ? 1 - field : 0));
  uint bits = (clamp(field - 1, 0, 254) << 23) + ((significand + 0x3f + (significand >> 7 & 1)) >> 7);
  return (uint)(x >> 63) << 31 | (holds_nan(x) ? 0x7fc00000 : bits < 0x7f800000 ? bits : 0x7f800000);
}

#endif
