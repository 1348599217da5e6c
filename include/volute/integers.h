// The integer intrinsics.
#pragma once

__VOLUTE_INTRINSIC(int, mul24, int, int) __VOLUTE_INTRINSIC(unsigned, umul24, unsigned, unsigned)
__VOLUTE_INTRINSIC(int, mulhi, int, int) __VOLUTE_INTRINSIC(unsigned, umulhi, unsigned, unsigned)
__VOLUTE_INTRINSIC(long long, mul64hi, long long, long long)
__VOLUTE_INTRINSIC(unsigned long long, umul64hi, unsigned long long, unsigned long long)
__VOLUTE_INTRINSIC(int, hadd, int, int) __VOLUTE_INTRINSIC(unsigned, uhadd, unsigned, unsigned)
__VOLUTE_INTRINSIC(int, rhadd, int, int) __VOLUTE_INTRINSIC(unsigned, urhadd, unsigned, unsigned)
__VOLUTE_INTRINSIC(unsigned, sad, int, int, unsigned) __VOLUTE_INTRINSIC(unsigned, usad, unsigned, unsigned, unsigned)
__VOLUTE_INTRINSIC(unsigned, byte_perm, unsigned, unsigned, unsigned)
__VOLUTE_INTRINSIC(int, clz, int) __VOLUTE_INTRINSIC(int, clzll, long long)

__VOLUTE_DEVICE int __ffs(int __x) { return __builtin_ffs(__x); }
__VOLUTE_DEVICE int __ffsll(long long __x) { return __builtin_ffsll(__x); }
__VOLUTE_DEVICE int __popc(unsigned __x) { return __builtin_popcount(__x); }
__VOLUTE_DEVICE int __popcll(unsigned long long __x) { return __builtin_popcountll(__x); }
__VOLUTE_DEVICE unsigned __brev(unsigned __x) { return __builtin_bitreverse32(__x); }
__VOLUTE_DEVICE unsigned long long __brevll(unsigned long long __x) { return __builtin_bitreverse64(__x); }
__VOLUTE_DEVICE unsigned short __nv_bswap16(unsigned short __x) { return __builtin_bswap16(__x); }
__VOLUTE_DEVICE unsigned __nv_bswap32(unsigned __x) { return __builtin_bswap32(__x); }
__VOLUTE_DEVICE unsigned long long __nv_bswap64(unsigned long long __x) { return __builtin_bswap64(__x); }

namespace __volute {
__device__ unsigned shift_left(unsigned __high, unsigned __low, unsigned) __VOLUTE_PURE("llvm.fshl.i32");
__device__ unsigned shift_right(unsigned __high, unsigned __low, unsigned) __VOLUTE_PURE("llvm.fshr.i32");
} // namespace __volute
__VOLUTE_DEVICE unsigned __funnelshift_l(unsigned __lo, unsigned __hi, unsigned __n) { return __volute::shift_left(__hi, __lo, __n); }
__VOLUTE_DEVICE unsigned __funnelshift_r(unsigned __lo, unsigned __hi, unsigned __n) { return __volute::shift_right(__hi, __lo, __n); }
__VOLUTE_DEVICE unsigned __funnelshift_lc(unsigned __lo, unsigned __hi, unsigned __n) { return __n < 32 ? __funnelshift_l(__lo, __hi, __n) : __lo; }
__VOLUTE_DEVICE unsigned __funnelshift_rc(unsigned __lo, unsigned __hi, unsigned __n) { return __n < 32 ? __funnelshift_r(__lo, __hi, __n) : __hi; }

__VOLUTE_DEVICE unsigned __fns(unsigned __mask, unsigned __base, int __n) { return __nvvm_fns(__mask, __base, __n); }

#define __VOLUTE_DOT_PAIR(name, T, Shorts, Bytes, isHigh)                                                              \
  __VOLUTE_DEVICE T name(T __a, T __b, T __c) { return __volute::dot2(__a, __b, isHigh, __c); }                        \
  __VOLUTE_DEVICE T name(Shorts __a, Bytes __b, T __c) { return name(__builtin_bit_cast(T, __a), __builtin_bit_cast(T, __b), __c); }
#define __VOLUTE_DOTS(T, Shorts, Bytes, signs)                                                                         \
  __device__ T __dp4a(T, T, T) __VOLUTE_PURE("llvm.nvvm.idp4a." signs);                                                \
  __VOLUTE_DEVICE T __dp4a(Bytes __a, Bytes __b, T __c) { return __dp4a(__builtin_bit_cast(T, __a), __builtin_bit_cast(T, __b), __c); } \
  namespace __volute { __device__ T dot2(T, T, bool, T) __VOLUTE_PURE("llvm.nvvm.idp2a." signs); }                     \
  __VOLUTE_DOT_PAIR(__dp2a_lo, T, Shorts, Bytes, false) __VOLUTE_DOT_PAIR(__dp2a_hi, T, Shorts, Bytes, true)
__VOLUTE_DOTS(int, short2, char4, "s.s") __VOLUTE_DOTS(unsigned, ushort2, uchar4, "u.u")
