// IEEE 754's 16-bit floating-point numbers.
#pragma once
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

struct __half_raw { unsigned short x; };
struct __align__(4) __half2_raw { unsigned short x, y; };

namespace __volute {
#if __clang_major__ >= 16
__VOLUTE_BOTH _Float16 widened(__half_raw __a) { return __builtin_bit_cast(_Float16, __a); }
__VOLUTE_BOTH __half_raw narrowed_half(_Float16 __v) { return __builtin_bit_cast(__half_raw, __v); }
__VOLUTE_BOTH __half_raw fused(__half_raw __a, __half_raw __b, __half_raw __c) {
  return narrowed_half(__builtin_fmaf16(widened(__a), widened(__b), widened(__c)));
}
#else
__device__ float half2float(unsigned short) __VOLUTE_PURE("__nv_half2float");
__device__ unsigned short double2half_rn(double) __VOLUTE_PURE("__nv_double2half_rn");
__device__ unsigned short float2half_rn(float) __VOLUTE_PURE("__nv_float2half_rn");
__VOLUTE_BOTH float widened(__half_raw __a) { return half2float(__a.x); }
__VOLUTE_BOTH __half_raw narrowed_half(float __v) { return {float2half_rn(__v)}; }
__VOLUTE_BOTH __half_raw fused(__half_raw __a, __half_raw __b, __half_raw __c) {
  return {double2half_rn(double(widened(__a)) * widened(__b) + widened(__c))};
}
#endif
} // namespace __volute

#define _H __half
#define _H2 __half2
#define _HRaw __half_raw
#define _H2Raw __half2_raw
#define __VOLUTE_NAMED(before, after) before##half##after
#define __VOLUTE_ONE_BITS 0x3c00
#define __VOLUTE_INFINITY_BITS 0x7c00
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __VOLUTE_IMPLICIT explicit
#else
#define __VOLUTE_IMPLICIT
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
#define __VOLUTE_HAS_OPERATORS 1
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
#define __VOLUTE_HAS_PAIR_OPERATORS 1
#endif
#include "volute/small-float.h"

__VOLUTE_BOTH __half2 __half2half2(__half __a) { return {__a, __a}; }

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
