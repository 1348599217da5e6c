// Exact remainders, by long division of the significands.

// |x| modulo |y| and the low seven bits of the quotient, for finite x and nonzero y.
pair long_division(real x, real y) {
  if (magnitude_bits(x) < magnitude_bits(y)) return (pair)(fabs(x), 0);
  parts dividend = split(x), divisor = split(y);
  word rest = dividend.significand;
  uint quotient = 0;
  for (int steps = dividend.exponent - divisor.exponent; steps >= 0; steps--) {
    bool fits = rest >= divisor.significand;
    rest = (fits ? rest - divisor.significand : rest) << 1;
    quotient = quotient << 1 | fits;
  }
  return (pair)(scale((real)rest * power_of_two(-FRACTION_BITS - 1), divisor.exponent), quotient & 127);
}

INLINE bool has_remainder(real x, real y) { return is_finite(x) && fabs(y) > 0; }

real fmod(real x, real y) { return has_remainder(x, y) ? copysign(long_division(x, y).s0, x) : NAN; }

pair remquo(real x, real y) {
  if (!has_remainder(x, y)) return (pair)(NAN, 0);
  pair division = long_division(x, y);
  real rest = division.s0;
  int quotient = division.s1;
  real excess = fabs(y) - rest;
  if (rest > excess || (rest == excess && quotient & 1)) {
    rest = -excess;
    quotient = (quotient + 1) & 127;
  }
  return (pair)(is_negative(x) ? -rest : rest, is_negative(x) != is_negative(y) ? -quotient : quotient);
}

real remainder(real x, real y) { return remquo(x, y).s0; }
