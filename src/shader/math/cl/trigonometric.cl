// Sine, cosine and tangent: x = q pi/2 + r with |r| <= pi/4. Vulkan's Sin and Cos promise 11 bits only.

typedef struct {
  real r;
  int quadrant;
} angle;

INLINE word multiply_high(word a, word b) {
  if (WIDTH == 32) return (ulong)a * b >> 32;
  ulong a0 = (uint)a, a1 = (ulong)a >> 32, b0 = (uint)b, b1 = (ulong)b >> 32;
  ulong middle = a1 * b0 + (a0 * b0 >> 32);
  return a1 * b1 + (middle >> 32) + ((a0 * b1 + (uint)middle) >> 32);
}

INLINE word funnel(word high, word low, int shift) { return high << shift | low >> 1 >> (WIDTH - 1 - shift); }

// Selects in place of a table, which some drivers would copy for every invocation.
word two_over_pi_word(int index) {
  const word words[] = {TWO_OVER_PI_WORDS};
  word found = 0;
#pragma unroll
  for (int i = 1; i < sizeof words / sizeof *words; i++) found ^= words[i] & -(word)(i == index);
  return found;
}

// r and q for a huge |x|. Of the bits of 2/pi, only three words matter: earlier ones add whole turns.
pair reduce_huge_angle(real x) {
  if (!is_finite(x)) return (pair)(NAN, 0);
  word significand = (bits_of(x) & FRACTION_MASK) | IMPLICIT_BIT;
  uint start = (magnitude_bits(x) >> FRACTION_BITS) - BIAS - FRACTION_BITS - 2 + WIDTH;
  int index = start / WIDTH, shift = start % WIDTH;
  word w0 = two_over_pi_word(index), w1 = two_over_pi_word(index + 1);
  word w2 = two_over_pi_word(index + 2), w3 = two_over_pi_word(index + 3);
  w0 = funnel(w0, w1, shift), w1 = funnel(w1, w2, shift), w2 = funnel(w2, w3, shift);

  // The fraction of a turn, in two words.
  word carried = multiply_high(significand, w2), low = significand * w1 + carried;
  word high = significand * w0 + multiply_high(significand, w1) + (low < carried);
  int quadrant = (high + (SIGN_BIT >> 2)) >> (WIDTH - 2);

  // The distance to the nearest quadrant, which for no number is so small that the high word is zero.
  high = funnel(high, low, 2), low <<= 2;
  bool before = high >= SIGN_BIT;
  if (before) high = ~high, low = ~low;
  int zeros = leading_zeros(high);
  real r = (real)multiply_high(funnel(high, low, zeros), QUARTER_PI_WORD) * power_of_two(1 - WIDTH - zeros);
  return (pair)(before != is_negative(x) ? -r : r, is_negative(x) ? -quadrant : quadrant);
}

INLINE angle reduce(real x) {
  if (RARELY(fabs(x) > BY_WIDTH(0x1p15f, 0x1p30f))) {
    pair reduced = reduce_huge_angle(x);
    return (angle){reduced.s0, reduced.s1};
  }
  real sum = mad(x, 2 * INVERSE_PI, ROUNDER), q = sum - ROUNDER;
  real r = mad(q, -HALF_PI_LOWER, residual(q, -HALF_PI_LOW, residual(q, -HALF_PI, x)));
  return (angle){r, rounded_integer(sum)};
}

// For the angle pi x.
INLINE angle reduce_half_turns(real x) {
  real turn = x - 2 * rint(0.5f * x);
  real sum = mad(turn, 2, ROUNDER), rest = mad(sum - ROUNDER, -0.5f, turn);
  return (angle){mad(rest, PI, rest * PI_LOW), rounded_integer(sum)};
}

INLINE real small_sin(real r) {
  real z = r * r;
  return mad(r * z, SIN_POLYNOMIAL(z), r);
}

INLINE real small_cos(real r) {
  real z = r * r;
  return mad(z, COS_POLYNOMIAL(z), 1);
}

INLINE real sine(angle a) {
  real s = small_sin(a.r), c = small_cos(a.r), value = a.quadrant & 1 ? c : s;
  return a.quadrant & 2 ? -value : value;
}

INLINE real cosine(angle a) { return sine((angle){a.r, a.quadrant + 1}); }

INLINE real tangent(angle a) {
  real s = small_sin(a.r), c = small_cos(a.r);
  return divide(a.quadrant & 1 ? -c : s, a.quadrant & 1 ? s : c);
}

// The reduction loses the sign of a zero.
INLINE real odd_at_zero(real x, real result) { return x == 0 ? x : result; }

real sin(real x) { return odd_at_zero(x, sine(reduce(x))); }
real cos(real x) { return cosine(reduce(x)); }
real tan(real x) { return odd_at_zero(x, tangent(reduce(x))); }

pair sincos(real x) {
  angle a = reduce(x);
  return (pair)(odd_at_zero(x, sine(a)), cosine(a));
}

real sinpi(real x) {
  real result = sine(reduce_half_turns(x));
  return result == 0 ? copysign(0, x) : result;
}

real cospi(real x) {
  real result = cosine(reduce_half_turns(x));
  return result == 0 ? 0 : result;
}

real tanpi(real x) {
  angle a = reduce_half_turns(x);
  if (a.r != 0) return tangent(a);
  if (a.quadrant & 1) return a.quadrant & 2 ? -INFINITY : INFINITY;
  return copysign(0, a.quadrant & 2 ? -x : x);
}
