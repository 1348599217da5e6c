// Cube roots and Euclidean lengths.

real cbrt(real x) {
  if (!is_finite_nonzero(x)) return special(x);
  parts p = split(x);
  int third = p.exponent * (0x10000 / 3 + 1) >> 16;  // Near enough to exponent / 3.
  real cube = mantissa(p) * power_of_two(p.exponent - 3 * third);
  real root = __glsl_Exp2(__glsl_Log2(cube) * (float)THIRD);
#pragma unroll
  for (int step = 0; step < BY_WIDTH(1, 2); step++) {
    real square = root * root;
    root -= residual(square, root, -cube) / (3 * square);
  }
  return copysign(root * power_of_two(third), x);
}

// Sums of squares from SAFE_SQUARE up lose nothing to underflow. `rescaling` brings any other into that range.
#define SAFE_SQUARE power_of_two(2 * FRACTION_BITS - BIAS)
INLINE int rescaling(real square) { return square < 1 ? BY_WIDTH(100, 700) : BY_WIDTH(-80, -700); }

INLINE real sum_of_squares(real4 v) { return mad(v.s3, v.s3, mad(v.s2, v.s2, mad(v.s1, v.s1, v.s0 * v.s0))); }
INLINE bool is_safe(real square) { return square >= SAFE_SQUARE && square < INFINITY; }

real length(real4 v) {
  real square = sum_of_squares(v);
  if (is_safe(square)) return __glsl_Sqrt(square);
  int n = rescaling(square);
  return __glsl_Sqrt(sum_of_squares(v * power_of_two(n))) * power_of_two(-n);
}

real hypot(real x, real y) {
  return fabs(x) == INFINITY || fabs(y) == INFINITY ? INFINITY : length((real4)(x, y, 0, 0));
}

INLINE real infinite_direction(real x) { return fabs(x) == INFINITY ? copysign(1, x) : 0 * x; }

real4 normalize(real4 v) {
  real square = sum_of_squares(v);
  if (RARELY(!is_safe(square))) {
    v *= power_of_two(rescaling(square));
    if (sum_of_squares(v) == INFINITY) {
      v = (real4)(infinite_direction(v.s0), infinite_direction(v.s1), infinite_direction(v.s2), infinite_direction(v.s3));
    }
    square = sum_of_squares(v);
    if (square == 0) return v;
  }
  return v * (WIDTH == 32 ? __glsl_InverseSqrt(square) : 1 / __glsl_Sqrt(square));
}
