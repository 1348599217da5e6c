// bfloat16: the upper half of a float.
#pragma once
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__
#include "cuda_fp16.h"

struct __nv_bfloat16_raw { unsigned short x; };
struct __align__(4) __nv_bfloat162_raw { unsigned short x, y; };

namespace __volute {
__device__ unsigned short float2bfloat16_rn(float) __VOLUTE_PURE("__nv_float2bfloat16_rn");
__VOLUTE_BOTH float widened(__nv_bfloat16_raw __a) { return __uint_as_float(unsigned(__a.x) << 16); }
__VOLUTE_BOTH __nv_bfloat16_raw narrowed_bfloat16(float __v) { return {float2bfloat16_rn(__v)}; }
__VOLUTE_BOTH __nv_bfloat16_raw fused(__nv_bfloat16_raw __a, __nv_bfloat16_raw __b, __nv_bfloat16_raw __c) {
#if __has_builtin(__nvvm_fma_rn_bf16)
  // The builtin's type depends on clang's version.
  typedef decltype(__nvvm_fma_rn_bf16({}, {}, {})) _B;
  _B __sum = __nvvm_fma_rn_bf16(__builtin_bit_cast(_B, __a), __builtin_bit_cast(_B, __b), __builtin_bit_cast(_B, __c));
  return __builtin_bit_cast(__nv_bfloat16_raw, __sum);
#else
  return __volute_unsupported("a fused multiply-add of bfloat16 needs clang 15 or later"), __c;
#endif
}
} // namespace __volute

#define _H __nv_bfloat16
#define _H2 __nv_bfloat162
#define _HRaw __nv_bfloat16_raw
#define _H2Raw __nv_bfloat162_raw
#define __VOLUTE_NAMED(before, after) before##bfloat16##after
#define __VOLUTE_ONE_BITS 0x3f80
#define __VOLUTE_INFINITY_BITS 0x7f80
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __VOLUTE_IMPLICIT explicit
#else
#define __VOLUTE_IMPLICIT
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
#define __VOLUTE_HAS_OPERATORS 1
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
#define __VOLUTE_HAS_PAIR_OPERATORS 1
#endif
#include "volute/small-float.h"

__VOLUTE_BOTH __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 __a) { return {__a, __a}; }

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
