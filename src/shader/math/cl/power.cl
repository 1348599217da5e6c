// Powers, as exp(y log(x)) with the product carried beyond working precision.

// |x|^y for y other than zero, and not 1^infinity.
real magnitude_power(real x, real y_high, real y_low) {
  x = fabs(x);
  bool zero = split_for_log(x).normal == 0;
  if (RARELY(zero || !(x < INFINITY))) {
    if (is_nan(x) || is_nan(y_high)) return NAN;
    return zero == (y_high < 0) ? INFINITY : 0;
  }
  pair exponent = multiply_pairs(extended_log(x), (pair)(y_high, y_low));
  return scaled_exp(exponent.head, exponent.tail, 0);
}

real pow(real x, real y) {
  real result = y == 0 || fabs(x) == 1 ? 1 : magnitude_power(x, y, 0);
  if (!is_negative(x)) return result;
  if (trunc(y) != y) return is_nan(y) || (x < 0 && x > -INFINITY) ? NAN : result;
  return trunc(0.5f * y) * 2 != y ? -result : result;
}

real powr(real x, real y) {
  bool undefined = is_nan(x) || bits_of(x) > SIGN_BIT || (x == 1 && !is_finite(y)) || (y == 0 && (x == 0 || x == INFINITY));
  return undefined ? NAN : x == 1 || y == 0 ? 1 : magnitude_power(x, y, 0);
}

// A float does not hold every int.
INLINE pair exact_integer(int n) { return WIDTH == 32 ? ordered_sum(n & ~255, n & 255) : (pair)(n, 0); }

real pown(real x, int n) {
  if (n == 0) return 1;
  pair y = exact_integer(n);
  real result = magnitude_power(x, y.head, y.tail);
  return n & 1 ? copysign(result, x) : result;
}

real rootn(real x, int n) {
  if (n == 0 || (x < 0 && !(n & 1))) return NAN;
  pair y = divide_by_pair(1, exact_integer(n));
  real result = magnitude_power(x, y.head, y.tail);
  return n & 1 ? copysign(result, x) : result;
}
