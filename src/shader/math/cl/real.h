// The type `real`, its format, and the instructions that the hardware has for it.

typedef unsigned int uint;
typedef unsigned long ulong;

#if WIDTH == 32
typedef float real;
typedef uint word;
typedef int signed_word;
#define BY_WIDTH(for_float, for_double) (for_float)
#else
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef ulong word;
typedef long signed_word;
#define BY_WIDTH(for_float, for_double) (for_double)
#endif

typedef real pair __attribute__((ext_vector_type(2)));
typedef real real4 __attribute__((ext_vector_type(4)));

#define INLINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(condition, 0)

#define FRACTION_BITS BY_WIDTH(23, 52)
#define BIAS BY_WIDTH(127, 1023)
#define IMPLICIT_BIT ((word)1 << FRACTION_BITS)
#define FRACTION_MASK (IMPLICIT_BIT - 1)
#define SIGN_BIT ((word)1 << (WIDTH - 1))
#define INFINITY_BITS (SIGN_BIT - IMPLICIT_BIT)
#define INFINITY ((real)__builtin_inff())
#define NAN ((real)__builtin_nanf(""))

// Each is the GLSL.std.450 instruction of that name. So is llvm.fma, which the optimizer understands better.
__attribute__((const)) float __glsl_Exp2(float), __glsl_Log2(float);
__attribute__((const)) real __glsl_Sqrt(real), __glsl_InverseSqrt(real), __glsl_NMin(real, real), __glsl_NMax(real, real);

// Fused on a GPU; elsewhere the product may be rounded.
INLINE real mad(real a, real b, real c) { return __builtin_elementwise_fma(a, b, c); }

INLINE real fabs(real x) { return __builtin_elementwise_abs(x); }
INLINE real floor(real x) { return __builtin_elementwise_floor(x); }
INLINE real trunc(real x) { return __builtin_elementwise_trunc(x); }
INLINE real rint(real x) { return __builtin_elementwise_roundeven(x); }
INLINE real copysign(real x, real y) { return __builtin_elementwise_copysign(x, y); }
INLINE int clamp(int n, int low, int high) { return n < low ? low : n > high ? high : n; }
INLINE int leading_zeros(word w) { return BY_WIDTH(__builtin_clz(w), __builtin_clzl(w)); }

INLINE word bits_of(real x) { return __builtin_astype(x, word); }
INLINE real from_bits(word w) { return __builtin_astype(w, real); }
INLINE word magnitude_bits(real x) { return bits_of(x) & ~SIGN_BIT; }
INLINE bool is_negative(real x) { return (signed_word)bits_of(x) < 0; }
INLINE bool is_nan(real x) { return x != x; }
INLINE bool is_finite(real x) { return fabs(x) < INFINITY; }
INLINE bool is_finite_nonzero(real x) { return magnitude_bits(x) - 1 < INFINITY_BITS - 1; }
// For an x that fails that test. NVIDIA's driver fails subnormals too, and this makes zeros of those.
INLINE real special(real x) { return x + x; }
INLINE bool is_positive_normal(real x) { return bits_of(x) - IMPLICIT_BIT < INFINITY_BITS - IMPLICIT_BIT; }

// For n in the range of normal exponents.
INLINE real power_of_two(int n) { return from_bits((word)(n + BIAS) << FRACTION_BITS); }

// x * 2^n for x near 1, rounded once even where it overflows or is subnormal.
INLINE real scale(real x, int n) { return x * power_of_two(n >> 1) * power_of_two(n - (n >> 1)); }

// Adding this rounds a moderate number to an integer, which the low bits of the sum then hold.
#define ROUNDER ((real)(3 * (IMPLICIT_BIT >> 1)))
INLINE int rounded_integer(real sum) { return (int)(bits_of(sum) - bits_of(ROUNDER)); }

// |x| = significand * 2^(exponent - FRACTION_BITS), with the implicit bit set.
typedef struct {
  word significand;
  int exponent;
} parts;

// For a finite x other than zero. Integer arithmetic keeps subnormals from being flushed.
INLINE parts split(real x) {
  word magnitude = magnitude_bits(x);
  int field = magnitude >> FRACTION_BITS;
  int shift = field ? 0 : leading_zeros(magnitude) - (WIDTH - 1 - FRACTION_BITS);
  return (parts){((magnitude << shift) & FRACTION_MASK) | IMPLICIT_BIT, (field ? field : 1 - shift) - BIAS};
}

// The significand as a number in [1, 2).
INLINE real mantissa(parts p) { return from_bits(p.significand + bits_of(0.5f)); }
