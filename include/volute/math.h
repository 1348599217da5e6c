// The floating-point functions, as names for libdevice's. They come before the C library's: clang would otherwise take
// <cmath>'s constexpr overloads for device functions too, and find two of each.
#pragma once

// `sinf` and `sin`.
#define __VOLUTE_PAIR(name, parameters)                                                                                \
  __device__ float name##f parameters(float) __VOLUTE_PURE("__nv_" #name "f");                                         \
  __device__ double name parameters(double) __VOLUTE_PURE("__nv_" #name);
// With C++'s overload for float.
#define __VOLUTE_OVERLOADED(name, parameters)                                                                          \
  __VOLUTE_PAIR(name, parameters) __device__ float name parameters(float) __VOLUTE_PURE("__nv_" #name "f");
#define __VOLUTE_1(T) (T)
#define __VOLUTE_2(T) (T, T)
#define __VOLUTE_3(T) (T, T, T)
#define __VOLUTE_4(T) (T, T, T, T)
#define __VOLUTE_SCALED(T) (T, int)
#define __VOLUTE_ORDER(T) (int, T)

#define __VOLUTE_STD(name) namespace std { using ::name; using ::name##f; }
// As in <cmath>, integers and mixed arguments are taken as double.
#define __VOLUTE_UNARY(name)                                                                                           \
  __VOLUTE_OVERLOADED(name, __VOLUTE_1)                                                                                \
  template <class _T, __volute::if_integer<_T> = 0> __VOLUTE_DEVICE double name(_T __x) { return name(double(__x)); }
#define __VOLUTE_C_UNARY(name) __VOLUTE_UNARY(name) __VOLUTE_STD(name)
#define __VOLUTE_C_BINARY(name)                                                                                        \
  __VOLUTE_OVERLOADED(name, __VOLUTE_2)                                                                                \
  template <class _T, class _U, __volute::if_numbers<_T, _U> = 0> __VOLUTE_DEVICE double name(_T __x, _U __y) {        \
    return name(double(__x), double(__y));                                                                             \
  }                                                                                                                    \
  __VOLUTE_STD(name)

namespace __volute {
template <class _T> using if_integer = typename enable_if<__is_integral(_T), int>::type;
template <class _T, class _U> using if_numbers = typename enable_if<__is_arithmetic(_T) && __is_arithmetic(_U), int>::type;
} // namespace __volute

__VOLUTE_C_UNARY(acos) __VOLUTE_C_UNARY(acosh) __VOLUTE_C_UNARY(asin) __VOLUTE_C_UNARY(asinh) __VOLUTE_C_UNARY(atan)
__VOLUTE_C_UNARY(atanh) __VOLUTE_C_UNARY(cbrt) __VOLUTE_C_UNARY(ceil) __VOLUTE_C_UNARY(cos) __VOLUTE_C_UNARY(cosh)
__VOLUTE_C_UNARY(erf) __VOLUTE_C_UNARY(erfc) __VOLUTE_C_UNARY(exp) __VOLUTE_C_UNARY(exp2) __VOLUTE_C_UNARY(expm1)
__VOLUTE_C_UNARY(fabs) __VOLUTE_C_UNARY(floor) __VOLUTE_C_UNARY(lgamma) __VOLUTE_C_UNARY(log) __VOLUTE_C_UNARY(log10)
__VOLUTE_C_UNARY(log1p) __VOLUTE_C_UNARY(log2) __VOLUTE_C_UNARY(logb) __VOLUTE_C_UNARY(nearbyint) __VOLUTE_C_UNARY(rint)
__VOLUTE_C_UNARY(round) __VOLUTE_C_UNARY(sin) __VOLUTE_C_UNARY(sinh) __VOLUTE_C_UNARY(sqrt) __VOLUTE_C_UNARY(tan)
__VOLUTE_C_UNARY(tanh) __VOLUTE_C_UNARY(tgamma) __VOLUTE_C_UNARY(trunc)

__VOLUTE_UNARY(cospi) __VOLUTE_UNARY(cyl_bessel_i0) __VOLUTE_UNARY(cyl_bessel_i1) __VOLUTE_UNARY(erfcinv)
__VOLUTE_UNARY(erfcx) __VOLUTE_UNARY(erfinv) __VOLUTE_UNARY(exp10) __VOLUTE_UNARY(j0) __VOLUTE_UNARY(j1)
__VOLUTE_UNARY(normcdf) __VOLUTE_UNARY(normcdfinv) __VOLUTE_UNARY(rcbrt) __VOLUTE_UNARY(rsqrt) __VOLUTE_UNARY(sinpi)
__VOLUTE_UNARY(y0) __VOLUTE_UNARY(y1)

__device__ float pow(float, int) __VOLUTE_PURE("__nv_powif");
__device__ double pow(double, int) __VOLUTE_PURE("__nv_powi");
__VOLUTE_C_BINARY(atan2) __VOLUTE_C_BINARY(copysign) __VOLUTE_C_BINARY(fdim) __VOLUTE_C_BINARY(fmax)
__VOLUTE_C_BINARY(fmin) __VOLUTE_C_BINARY(fmod) __VOLUTE_C_BINARY(hypot) __VOLUTE_C_BINARY(nextafter)
__VOLUTE_C_BINARY(pow) __VOLUTE_C_BINARY(remainder)

__VOLUTE_OVERLOADED(fma, __VOLUTE_3)
template <class _T, class _U, class _V, __volute::if_numbers<_T, _U> = 0, __volute::if_numbers<_U, _V> = 0>
__VOLUTE_DEVICE double fma(_T __x, _U __y, _V __z) { return fma(double(__x), double(__y), double(__z)); }
__VOLUTE_OVERLOADED(ldexp, __VOLUTE_SCALED) __VOLUTE_OVERLOADED(scalbn, __VOLUTE_SCALED)
__VOLUTE_STD(fma) __VOLUTE_STD(ldexp) __VOLUTE_STD(scalbn)
__VOLUTE_OVERLOADED(jn, __VOLUTE_ORDER) __VOLUTE_OVERLOADED(yn, __VOLUTE_ORDER)
__VOLUTE_PAIR(rhypot, __VOLUTE_2) __VOLUTE_PAIR(norm3d, __VOLUTE_3) __VOLUTE_PAIR(rnorm3d, __VOLUTE_3)
__VOLUTE_PAIR(norm4d, __VOLUTE_4) __VOLUTE_PAIR(rnorm4d, __VOLUTE_4)

// The functions whose signatures fit no pattern. `suffix` is that of the name here, and `f` that of libdevice's.
#define __VOLUTE_IRREGULAR(T, suffix, f)                                                                               \
  __device__ int ilogb##suffix(T) __VOLUTE_PURE("__nv_ilogb" f);                                                       \
  __device__ long long llrint##suffix(T) __VOLUTE_PURE("__nv_llrint" f);                                               \
  __device__ long long llround##suffix(T) __VOLUTE_PURE("__nv_llround" f);                                             \
  __VOLUTE_DEVICE long lrint##suffix(T __x) { return llrint##suffix(__x); }                                            \
  __VOLUTE_DEVICE long lround##suffix(T __x) { return llround##suffix(__x); }                                          \
  __VOLUTE_DEVICE T scalbln##suffix(T __x, long __n) { return scalbn(__x, __n > 9999 ? 9999 : __n < -9999 ? -9999 : int(__n)); } \
  __device__ T frexp##suffix(T, int *) __VOLUTE_IS("__nv_frexp" f);                                                    \
  __device__ T modf##suffix(T, T *) __VOLUTE_IS("__nv_modf" f);                                                        \
  __device__ T remquo##suffix(T, T, int *) __VOLUTE_IS("__nv_remquo" f);                                               \
  __device__ void sincos##suffix(T, T *, T *) __VOLUTE_IS("__nv_sincos" f);                                            \
  __device__ void sincospi##suffix(T, T *, T *) __VOLUTE_IS("__nv_sincospi" f);
__VOLUTE_IRREGULAR(float, f, "f") __VOLUTE_IRREGULAR(float, , "f") __VOLUTE_IRREGULAR(double, , "")
__VOLUTE_DEVICE float nanf(const char *) { return __builtin_nanf(""); }
__VOLUTE_DEVICE double nan(const char *) { return __builtin_nan(""); }
__VOLUTE_STD(ilogb) __VOLUTE_STD(llrint) __VOLUTE_STD(llround) __VOLUTE_STD(lrint) __VOLUTE_STD(lround)
__VOLUTE_STD(scalbln) __VOLUTE_STD(frexp) __VOLUTE_STD(modf) __VOLUTE_STD(remquo) __VOLUTE_STD(nan)

#define __VOLUTE_NORMS(T, suffix)                                                                                      \
  __VOLUTE_DEVICE T norm##suffix(int __n, const T *__p) {                                                              \
    T __length = 0;                                                                                                    \
    for (int __i = 0; __i < __n; __i++) __length = hypot(__length, __p[__i]);                                          \
    return __length;                                                                                                   \
  }                                                                                                                    \
  __VOLUTE_DEVICE T rnorm##suffix(int __n, const T *__p) { return 1 / norm##suffix(__n, __p); }
__VOLUTE_NORMS(float, f) __VOLUTE_NORMS(double, )

#define __VOLUTE_CLASS(name)                                                                                           \
  __VOLUTE_DEVICE bool name(float __x) { return __builtin_##name(__x); }                                               \
  __VOLUTE_DEVICE bool name(double __x) { return __builtin_##name(__x); }                                              \
  namespace std { using ::name; }
__VOLUTE_CLASS(isnan) __VOLUTE_CLASS(isinf) __VOLUTE_CLASS(isfinite) __VOLUTE_CLASS(isnormal) __VOLUTE_CLASS(signbit)
#define __VOLUTE_C_CLASS(name, test)                                                                                   \
  __VOLUTE_DEVICE int name##f(float __x) { return test(__x); }                                                         \
  __VOLUTE_DEVICE int name(double __x) { return test(__x); }
__VOLUTE_C_CLASS(__isnan, isnan) __VOLUTE_C_CLASS(__isinf, isinf) __VOLUTE_C_CLASS(__finite, isfinite)
__VOLUTE_C_CLASS(__signbit, signbit)

__VOLUTE_DEVICE int abs(int __x) { return __x < 0 ? 0u - __x : __x; }
__VOLUTE_DEVICE long abs(long __x) { return __x < 0 ? 0ul - __x : __x; }
__VOLUTE_DEVICE long long abs(long long __x) { return __x < 0 ? 0ull - __x : __x; }
__VOLUTE_DEVICE long labs(long __x) { return abs(__x); }
__VOLUTE_DEVICE long long llabs(long long __x) { return abs(__x); }
__device__ float abs(float) __VOLUTE_PURE("__nv_fabsf");
__device__ double abs(double) __VOLUTE_PURE("__nv_fabs");
namespace std { using ::abs; using ::labs; using ::llabs; }

// nvcc has `min` and `max` in host code too. Of a signed and an unsigned operand, the result is unsigned.
#define __VOLUTE_CHOICE(name, op, R, T, U) __VOLUTE_BOTH R name(T __x, U __y) { return (R)__x op (R)__y ? __x : __y; }
#define __VOLUTE_CHOICES(name, op, T)                                                                                  \
  __VOLUTE_CHOICE(name, op, T, T, T) __VOLUTE_CHOICE(name, op, unsigned T, unsigned T, unsigned T)                     \
  __VOLUTE_CHOICE(name, op, unsigned T, T, unsigned T) __VOLUTE_CHOICE(name, op, unsigned T, unsigned T, T)
#define __VOLUTE_FLOAT_CHOICE(name, R, T, U)                                                                           \
  __VOLUTE_DEVICE R name(T __x, U __y) { return f##name(R(__x), R(__y)); }                                             \
  __host__ R name(T, U);
#define __VOLUTE_EXTREME(name, op)                                                                                     \
  __VOLUTE_CHOICES(name, op, int) __VOLUTE_CHOICES(name, op, long) __VOLUTE_CHOICES(name, op, long long)               \
  __VOLUTE_CHOICE(u##name, op, unsigned, unsigned, unsigned) __VOLUTE_CHOICE(ll##name, op, long long, long long, long long) \
  __VOLUTE_CHOICE(ull##name, op, unsigned long long, unsigned long long, unsigned long long)                           \
  __VOLUTE_FLOAT_CHOICE(name, float, float, float) __VOLUTE_FLOAT_CHOICE(name, double, double, double)                 \
  __VOLUTE_FLOAT_CHOICE(name, double, float, double) __VOLUTE_FLOAT_CHOICE(name, double, double, float)
__VOLUTE_EXTREME(min, <) __VOLUTE_EXTREME(max, >)

// The quick and less exact functions.
#define __VOLUTE_FAST(name, parameters) __device__ float __##name parameters(float) __VOLUTE_PURE("__nv_fast_" #name);
__VOLUTE_FAST(cosf, __VOLUTE_1) __VOLUTE_FAST(exp10f, __VOLUTE_1) __VOLUTE_FAST(expf, __VOLUTE_1)
__VOLUTE_FAST(log10f, __VOLUTE_1) __VOLUTE_FAST(log2f, __VOLUTE_1) __VOLUTE_FAST(logf, __VOLUTE_1)
__VOLUTE_FAST(sinf, __VOLUTE_1) __VOLUTE_FAST(tanf, __VOLUTE_1) __VOLUTE_FAST(tanhf, __VOLUTE_1)
__VOLUTE_FAST(fdividef, __VOLUTE_2) __VOLUTE_FAST(powf, __VOLUTE_2)
__device__ void __sincosf(float, float *, float *) __VOLUTE_IS("__nv_fast_sincosf");
__VOLUTE_DEVICE float fdividef(float __x, float __y) { return __x / __y; }
__VOLUTE_DEVICE double fdivide(double __x, double __y) { return __x / __y; }

// `__name` is `__nv_name`.
#define __VOLUTE_INTRINSIC(R, name, ...) __device__ R __##name(__VA_ARGS__) __VOLUTE_PURE("__nv_" #name);
#define __VOLUTE_ROUNDED(R, name, ...)                                                                                 \
  __VOLUTE_INTRINSIC(R, name##_rn, __VA_ARGS__) __VOLUTE_INTRINSIC(R, name##_rz, __VA_ARGS__)                          \
  __VOLUTE_INTRINSIC(R, name##_ru, __VA_ARGS__) __VOLUTE_INTRINSIC(R, name##_rd, __VA_ARGS__)
#define __VOLUTE_ROUNDED_ARITHMETIC(T, letter)                                                                         \
  __VOLUTE_ROUNDED(T, letter##add, T, T) __VOLUTE_ROUNDED(T, letter##sub, T, T) __VOLUTE_ROUNDED(T, letter##mul, T, T) \
  __VOLUTE_ROUNDED(T, letter##div, T, T) __VOLUTE_ROUNDED(T, letter##rcp, T) __VOLUTE_ROUNDED(T, letter##sqrt, T)      \
  __VOLUTE_ROUNDED(int, T##2int, T) __VOLUTE_ROUNDED(unsigned, T##2uint, T) __VOLUTE_ROUNDED(long long, T##2ll, T)     \
  __VOLUTE_ROUNDED(unsigned long long, T##2ull, T) __VOLUTE_ROUNDED(T, ll2##T, long long)                              \
  __VOLUTE_ROUNDED(T, ull2##T, unsigned long long)
__VOLUTE_ROUNDED_ARITHMETIC(float, f) __VOLUTE_ROUNDED_ARITHMETIC(double, d)
__VOLUTE_ROUNDED(float, fmaf, float, float, float) __VOLUTE_ROUNDED(float, fmaf_ieee, float, float, float)
__VOLUTE_ROUNDED(double, fma, double, double, double) __VOLUTE_ROUNDED(float, double2float, double)
__VOLUTE_ROUNDED(float, int2float, int) __VOLUTE_ROUNDED(float, uint2float, unsigned)
__VOLUTE_INTRINSIC(double, int2double_rn, int) __VOLUTE_INTRINSIC(double, uint2double_rn, unsigned)
__VOLUTE_INTRINSIC(float, frsqrt_rn, float) __VOLUTE_INTRINSIC(float, saturatef, float)
__VOLUTE_INTRINSIC(int, double2hiint, double) __VOLUTE_INTRINSIC(int, double2loint, double)
__VOLUTE_INTRINSIC(double, hiloint2double, int, int)

#define __VOLUTE_REINTERPRET(R, name, T) __VOLUTE_DEVICE R name(T __x) { return __builtin_bit_cast(R, __x); }
__VOLUTE_REINTERPRET(int, __float_as_int, float) __VOLUTE_REINTERPRET(unsigned, __float_as_uint, float)
__VOLUTE_REINTERPRET(float, __int_as_float, int) __VOLUTE_REINTERPRET(float, __uint_as_float, unsigned)
__VOLUTE_REINTERPRET(long long, __double_as_longlong, double) __VOLUTE_REINTERPRET(double, __longlong_as_double, long long)

// CUDA's own functions that host code may call as well.
#define __VOLUTE_ON_HOST(name) extern "C" float name##f(float) noexcept; extern "C" double name(double) noexcept;
__VOLUTE_ON_HOST(rsqrt) __VOLUTE_ON_HOST(rcbrt) __VOLUTE_ON_HOST(sinpi) __VOLUTE_ON_HOST(cospi) __VOLUTE_ON_HOST(erfinv)
__VOLUTE_ON_HOST(erfcinv) __VOLUTE_ON_HOST(erfcx) __VOLUTE_ON_HOST(normcdf) __VOLUTE_ON_HOST(normcdfinv)
