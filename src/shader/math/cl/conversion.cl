// Conversions with a rounding mode, which Vulkan has only for whole entry points.

// SPIR-V's FPRoundingMode.
enum { TO_NEAREST_EVEN, TOWARD_ZERO, TOWARD_POSITIVE, TOWARD_NEGATIVE };

INLINE bool rounds_away(int mode, bool negative) { return mode == (negative ? TOWARD_NEGATIVE : TOWARD_POSITIVE); }

// The bits of x as a half.
uint to_half_bits(real x, int mode) {
  word magnitude = magnitude_bits(x);
  bool away = rounds_away(mode, is_negative(x));
  int exponent = (int)(magnitude >> FRACTION_BITS) - BIAS;
  word significand = (magnitude & FRACTION_MASK) | (magnitude ? IMPLICIT_BIT : 0);
  int dropped = FRACTION_BITS - 10 + clamp(-14 - exponent, 0, 12);
  word mask = ((word)1 << dropped) - 1;
  word increment = mode == TO_NEAREST_EVEN ? (mask >> 1) + (significand >> dropped & 1) : away ? mask : 0;
  uint bits = (uint)((significand + increment) >> dropped) + (clamp(exponent + 14, 0, 30) << 10);
  uint largest = mode == TO_NEAREST_EVEN || away || magnitude == INFINITY_BITS ? 0x7c00 : 0x7bff;
  return (magnitude > INFINITY_BITS ? 0x7e00 : bits < largest ? bits : largest) | is_negative(x) << 15;
}

// An integer, given as magnitude and sign, under one of the three directed modes.
real from_integer(ulong magnitude, int negative, int mode) {
  int dropped = 63 - FRACTION_BITS - __builtin_clzl(magnitude | IMPLICIT_BIT);
  ulong kept = magnitude >> dropped << dropped;
  real rounded = from_bits(bits_of(kept) + (kept != magnitude && rounds_away(mode, negative)));
  return negative ? -rounded : rounded;
}

#if WIDTH == 64
// Under one of the three directed modes.
float to_float(real x, int mode) {
  float nearest = x;
  real error = fabs(nearest) - fabs(x);
  int step = rounds_away(mode, is_negative(x)) ? error < 0 : -(error > 0);
  return __builtin_astype(__builtin_astype(nearest, int) + step, float);
}
#endif
