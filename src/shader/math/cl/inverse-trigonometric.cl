// Inverse sine, cosine and tangent, in radians and in half turns.

// Past this, asin(x) = pi/2 - 2 asin(sqrt((1 - x) / 2)) has the smaller argument and cancels little.
#define ASIN_SWITCH 0.57f

// asin(|x|) up to the switch, and acos(|x|) / 2 past it.
INLINE real reduced_asin(real x) {
  bool far = fabs(x) > ASIN_SWITCH;
  real z = far ? mad(fabs(x), -0.5f, 0.5f) : x * x;
  real root = square_root(z), s = far ? root : fabs(x);
  return mad(s * z, ASIN_POLYNOMIAL(z), s);
}

real asin(real x) {
  real a = reduced_asin(x);
  return copysign(fabs(x) > ASIN_SWITCH ? mad(a, -2, HALF_PI) + HALF_PI_LOW : a, x);
}

real acos(real x) {
  real a = reduced_asin(x);
  if (fabs(x) > ASIN_SWITCH) return x < 0 ? mad(a, -2, PI) : 2 * a;
  return HALF_PI - (copysign(a, x) - HALF_PI_LOW);
}

INLINE real small_atan(real t) {
  real z = t * t;
  return mad(t * z, ATAN_POLYNOMIAL(z), t);
}

real atan(real x) {
  bool steep = fabs(x) > 1;
  real a = small_atan(steep ? 1 / fabs(x) : fabs(x));
  return copysign(steep ? HALF_PI - a : a, x);
}

real atan2(real y, real x) {
  bool steep = fabs(y) > fabs(x);
  real small = steep ? fabs(x) : fabs(y), large = steep ? fabs(y) : fabs(x);
  // Vulkan does not divide by the largest and smallest floats.
  real factor = WIDTH == 64 ? 1 : large > 0x1p100f ? 0x1p-24f : large < 0x1p-100f ? 0x1p24f : 1;
  real ratio = (small * factor) / (large * factor);
  real a = small_atan(small == large ? large != 0 : ratio);
  if (steep) a = HALF_PI - a;
  return copysign(is_negative(x) ? PI - a : a, y);
}

// Exact for the multiples of pi/4 that special arguments give.
INLINE real in_half_turns(real radians) { return copysign(divide(radians, PI), radians); }

real asinpi(real x) { return in_half_turns(asin(x)); }
real acospi(real x) { return in_half_turns(acos(x)); }
real atanpi(real x) { return in_half_turns(atan(x)); }
real atan2pi(real y, real x) { return in_half_turns(atan2(y, x)); }
