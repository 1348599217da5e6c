// Exponentials: x = n log(2) + r with a small r, and exp(x) = 2^n exp(r).

// Beyond this power of two every result is zero or infinite.
#define EXPONENT_LIMIT (BIAS + 2 * WIDTH)

// Keeps NaN.
INLINE real limit(real x, real bound) { return fabs(x) > bound ? copysign(bound, x) : x; }

INLINE real small_expm1(real r) { return mad(r * r, EXP_POLYNOMIAL(r), r); }
INLINE real minus_ln2_times(real n, real x) { return mad(n, -LN2_SHORT_LOW, mad(n, -LN2_SHORT, x)); }

// exp(high + low) * 2^shift, for a shift from -1 to FRACTION_BITS. `low` is ignored where `high` is out of range.
real scaled_exp(real high, real low, int shift);

#if GPU && WIDTH == 32

// 2^(x (factor + factor_low) + shift) = Exp2(fraction) * power. Where the power's exponent is clamped, the fraction
// takes up the rest, and Exp2 overflows or underflows by itself.
typedef struct {
  real fraction, power;
} exp_parts;

INLINE exp_parts split_for_exp(real x, real factor, real factor_low, int shift) {
  real offset = ROUNDER + (BIAS + shift);
  real sum = __glsl_NMin(__glsl_NMax(mad(x, factor, offset), ROUNDER + 1), ROUNDER + 2 * BIAS);
  return (exp_parts){mad(x, factor_low, mad(x, factor, offset - sum)), from_bits(bits_of(sum) << FRACTION_BITS)};
}

INLINE real join(exp_parts p) { return __glsl_Exp2(p.fraction) * p.power; }

real exp(real x) { return join(split_for_exp(x, LOG2_E, LOG2_E_LOW, 0)); }
real exp2(real x) { return __glsl_Exp2(x); }
real exp10(real x) { return join(split_for_exp(x, LOG2_10, LOG2_10_LOW, 0)); }

real scaled_exp(real high, real low, int shift) {
  exp_parts p = split_for_exp(high, LOG2_E, LOG2_E_LOW, shift);
  return join((exp_parts){mad(fabs(high) < EXPONENT_LIMIT ? low : 0, LOG2_E, p.fraction), p.power});
}

#else

real exp(real x) {
  x = limit(x, EXPONENT_LIMIT * LN2);
  real sum = mad(x, LOG2_E, ROUNDER);
  return scale(1 + small_expm1(minus_ln2_times(sum - ROUNDER, x)), rounded_integer(sum));
}

real exp2(real x) {
  x = limit(x, EXPONENT_LIMIT);
  real sum = x + ROUNDER;
  return scale(1 + small_expm1((x - (sum - ROUNDER)) * LN2), rounded_integer(sum));
}

real exp10(real x) {
  x = limit(x, EXPONENT_LIMIT * LOG10_2);
  real sum = mad(x, LOG2_10, ROUNDER), n = sum - ROUNDER;
  return scale(1 + small_expm1(mad(n, -LOG10_2_LOW, residual(n, -LOG10_2, x)) * LN10), rounded_integer(sum));
}

real scaled_exp(real high, real low, int shift) {
  real x = limit(high, EXPONENT_LIMIT * LN2);
  real sum = mad(x, LOG2_E, ROUNDER);
  real r = minus_ln2_times(sum - ROUNDER, x) + (x == high ? low : 0);
  return scale(1 + small_expm1(r), rounded_integer(sum) + shift);
}

#endif

real expm1(real x) {
  if (fabs(x) > WIDTH) return exp(x) - 1;
  real sum = mad(x, LOG2_E, ROUNDER), power = power_of_two(rounded_integer(sum));
  real result = mad(small_expm1(minus_ln2_times(sum - ROUNDER, x)), power, power - 1);
  return copysign(result, x);
}
