#pragma once

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VAL __builtin_huge_val()
#define M_E 2.7182818284590452
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.43429448190325183
#define M_LN2 0.69314718055994531
#define M_LN10 2.3025850929940457
#define M_PI 3.1415926535897932
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.78539816339744831
#define M_1_PI 0.31830988618379067
#define M_2_PI 0.63661977236758134
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730950
#define M_SQRT1_2 0.70710678118654752

// For host code; the device's are declared already.
#define __VOLUTE_HOST(name, parameters)                                                                                \
  double name parameters(double);                                                                                      \
  float name##f parameters(float);                                                                                     \
  __VOLUTE_STD(name)
__VOLUTE_HOST(acos, __VOLUTE_1) __VOLUTE_HOST(asin, __VOLUTE_1) __VOLUTE_HOST(atan, __VOLUTE_1)
__VOLUTE_HOST(cbrt, __VOLUTE_1) __VOLUTE_HOST(ceil, __VOLUTE_1) __VOLUTE_HOST(cos, __VOLUTE_1)
__VOLUTE_HOST(cosh, __VOLUTE_1) __VOLUTE_HOST(erf, __VOLUTE_1) __VOLUTE_HOST(erfc, __VOLUTE_1)
__VOLUTE_HOST(exp, __VOLUTE_1) __VOLUTE_HOST(exp2, __VOLUTE_1) __VOLUTE_HOST(fabs, __VOLUTE_1)
__VOLUTE_HOST(floor, __VOLUTE_1) __VOLUTE_HOST(log, __VOLUTE_1) __VOLUTE_HOST(log10, __VOLUTE_1)
__VOLUTE_HOST(log2, __VOLUTE_1) __VOLUTE_HOST(rint, __VOLUTE_1) __VOLUTE_HOST(round, __VOLUTE_1)
__VOLUTE_HOST(sin, __VOLUTE_1) __VOLUTE_HOST(sinh, __VOLUTE_1) __VOLUTE_HOST(sqrt, __VOLUTE_1)
__VOLUTE_HOST(tan, __VOLUTE_1) __VOLUTE_HOST(tanh, __VOLUTE_1) __VOLUTE_HOST(trunc, __VOLUTE_1)
__VOLUTE_HOST(atan2, __VOLUTE_2) __VOLUTE_HOST(fmax, __VOLUTE_2) __VOLUTE_HOST(fmin, __VOLUTE_2)
__VOLUTE_HOST(fmod, __VOLUTE_2) __VOLUTE_HOST(hypot, __VOLUTE_2) __VOLUTE_HOST(pow, __VOLUTE_2)
double abs(double);
bool isnan(double), isinf(double), isfinite(double);
namespace std { using ::abs, ::isnan, ::isinf, ::isfinite; }
