// Exact remainders, by long division of the significands.

// |x| modulo |y|, times 2^lift, and the low seven bits of the quotient, for finite x and nonzero y.
pair long_division(real x, real y, int lift) {
  if (magnitude_bits(x) < magnitude_bits(y)) return (pair)(fabs(x) * power_of_two(lift), 0);
  parts dividend = split(x), divisor = split(y);
  word rest = dividend.significand;
  uint quotient = 0;
  for (int steps = dividend.exponent - divisor.exponent; steps >= 0; steps--) {
    bool fits = rest >= divisor.significand;
    rest = (fits ? rest - divisor.significand : rest) << 1;
    quotient = quotient << 1 | fits;
  }
  return (pair)(scale((real)rest * power_of_two(-FRACTION_BITS - 1), divisor.exponent + lift), quotient & 127);
}

INLINE bool has_remainder(real x, real y) { return is_finite(x) && fabs(y) > 0; }

real fmod(real x, real y) { return has_remainder(x, y) ? copysign(long_division(x, y, 0).s0, x) : NAN; }

pair remquo(real x, real y) {
  if (!has_remainder(x, y)) return (pair)(NAN, 0);
  // The rounding must not depend on a subnormal rest, which a device may take for zero.
  int lift = fabs(y) < 1 ? 2 * WIDTH : 0;
  pair division = long_division(x, y, lift);
  real rest = division.s0;
  int quotient = division.s1;
  real excess = fabs(y) * power_of_two(lift) - rest;
  if (rest > excess || (rest == excess && quotient & 1)) {
    rest = -excess;
    quotient = (quotient + 1) & 127;
  }
  rest *= power_of_two(-lift);
  return (pair)(is_negative(x) ? -rest : rest, is_negative(x) != is_negative(y) ? -quotient : quotient);
}

real remainder(real x, real y) { return remquo(x, y).s0; }
