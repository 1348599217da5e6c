// Products of small matrices that a warp holds together. Each function is one of clang's `wmma` builtins.
#pragma once
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace nvcuda {
namespace wmma {
struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}

__VOLUTE_DEVICE float __float_to_tf32(float __x) { return __int_as_float(__nvvm_f2tf32_rna(__x)); }

template <class _T> struct __stored { typedef _T type; };
template <> struct __stored<precision::tf32> { typedef float type; };

template <class _T, int _Count> struct __align__(8) __elements {
  typedef _T element_type;
  typedef typename __stored<_T>::type storage_element_type;
  static constexpr int num_elements = _Count, num_storage_elements = _Count;
  storage_element_type x[_Count];
};

template <class _Use, int _M, int _N, int _K, class _T, class _Layout = void> class fragment;

template <class _T, int _Count>
__VOLUTE_DEVICE void fill_fragment(__elements<_T, _Count> &__f, const typename __stored<_T>::type &__value) {
#pragma unroll
  for (int __i = 0; __i < _Count; __i++) __f.x[__i] = __value;
}

// A builtin takes each fragment as an array of its registers, which are of type R.
#define __VOLUTE_FRAGMENT(use, M, N, K, T, count, ...)                                                                 \
  template <> class fragment<use, M, N, K, T, ##__VA_ARGS__> : public __elements<T, count> {};
#define __VOLUTE_OPERAND(use, M, N, K, T, count, R, load, layout, isColumnMajor)                                       \
  __VOLUTE_FRAGMENT(use, M, N, K, T, count, layout)                                                                    \
  __VOLUTE_DEVICE void load_matrix_sync(fragment<use, M, N, K, T, layout> &__f, const __stored<T>::type *__p, unsigned __stride) { \
    R __r[sizeof __f.x / sizeof(R)];                                                                                   \
    load(__r, (const R *)__p, __stride, isColumnMajor);                                                                \
    __builtin_memcpy(__f.x, __r, sizeof __r);                                                                          \
  }
#define __VOLUTE_OPERANDS(M, N, K, T, countA, countB, R, prefix, suffix)                                               \
  __VOLUTE_OPERAND(matrix_a, M, N, K, T, countA, R, prefix##_m##M##n##N##k##K##_ld_a##suffix, row_major, 0)            \
  __VOLUTE_OPERAND(matrix_a, M, N, K, T, countA, R, prefix##_m##M##n##N##k##K##_ld_a##suffix, col_major, 1)            \
  __VOLUTE_OPERAND(matrix_b, M, N, K, T, countB, R, prefix##_m##M##n##N##k##K##_ld_b##suffix, row_major, 0)            \
  __VOLUTE_OPERAND(matrix_b, M, N, K, T, countB, R, prefix##_m##M##n##N##k##K##_ld_b##suffix, col_major, 1)

// Registers go through a copy, since C++ does not let a half be read as an int.
template <class _R, class _Fragment> struct __registers {
  _R __at[sizeof(_Fragment::x) / sizeof(_R)];
  __VOLUTE_DEVICE __registers(const _Fragment &__f) { __builtin_memcpy(__at, __f.x, sizeof __at); }
  __VOLUTE_DEVICE void __give(_Fragment &__f) const { __builtin_memcpy(__f.x, __at, sizeof __at); }
};
template <class _R, class _Fragment> __VOLUTE_DEVICE __registers<_R, _Fragment> __as(const _Fragment &__f) { return __f; }

#define __VOLUTE_ACCUMULATOR(M, N, K, T, R, load, store)                                                               \
  __VOLUTE_FRAGMENT(accumulator, M, N, K, T, M * N / 32)                                                               \
  __VOLUTE_DEVICE void load_matrix_sync(fragment<accumulator, M, N, K, T> &__f, const T *__p, unsigned __stride, layout_t __layout) { \
    auto __r = __as<R>(__f);                                                                                           \
    if (__layout == mem_row_major) load(__r.__at, (const R *)__p, __stride, 0);                                        \
    else load(__r.__at, (const R *)__p, __stride, 1);                                                                  \
    __r.__give(__f);                                                                                                   \
  }                                                                                                                    \
  __VOLUTE_DEVICE void store_matrix_sync(T *__p, const fragment<accumulator, M, N, K, T> &__f, unsigned __stride, layout_t __layout) { \
    if (__layout == mem_row_major) store((R *)__p, __as<R>(__f).__at, __stride, 0);                                    \
    else store((R *)__p, __as<R>(__f).__at, __stride, 1);                                                              \
  }

// The layouts only say how the operands were loaded, so the product is told the same ones for all.
#define __VOLUTE_PRODUCT(M, N, K, T, R, D, RD, C, RC, multiply)                                                        \
  template <class _A, class _B>                                                                                        \
  __VOLUTE_DEVICE void mma_sync(fragment<accumulator, M, N, K, D> &__d, const fragment<matrix_a, M, N, K, T, _A> &__a, \
                                const fragment<matrix_b, M, N, K, T, _B> &__b, const fragment<accumulator, M, N, K, C> &__c) { \
    auto __r = __as<RD>(__d);                                                                                          \
    multiply(__r.__at, __as<R>(__a).__at, __as<R>(__b).__at, __as<RC>(__c).__at, 1, 0);                                \
    __r.__give(__d);                                                                                                   \
  }
// Only integers can saturate.
#define __VOLUTE_INTEGER_PRODUCT(M, N, T, multiply)                                                                    \
  __VOLUTE_PRODUCT(M, N, 16, T, int, int, int, int, int, multiply)                                                     \
  template <class _A, class _B>                                                                                        \
  __VOLUTE_DEVICE void mma_sync(fragment<accumulator, M, N, 16, int> &__d, const fragment<matrix_a, M, N, 16, T, _A> &__a, \
                                const fragment<matrix_b, M, N, 16, T, _B> &__b,                                        \
                                const fragment<accumulator, M, N, 16, int> &__c, bool __saturates) {                   \
    if (__saturates) multiply(__d.x, __as<int>(__a).__at, __as<int>(__b).__at, __c.x, 1, 1);                           \
    else mma_sync(__d, __a, __b, __c);                                                                                 \
  }

#define __VOLUTE_SHAPE(M, N, shape)                                                                                    \
  __VOLUTE_OPERANDS(M, N, 16, __half, 16, 16, int, __hmma, )                                                           \
  __VOLUTE_OPERANDS(M, N, 16, __nv_bfloat16, M / 2, N / 2, int, __mma_bf16, )                                          \
  __VOLUTE_OPERANDS(M, N, 16, signed char, M / 2, N / 2, int, __imma, _s8)                                             \
  __VOLUTE_OPERANDS(M, N, 16, unsigned char, M / 2, N / 2, int, __imma, _u8)                                           \
  __VOLUTE_ACCUMULATOR(M, N, 16, __half, int, __hmma_##shape##_ld_c_f16, __hmma_##shape##_st_c_f16)                    \
  __VOLUTE_ACCUMULATOR(M, N, 16, float, float, __hmma_##shape##_ld_c_f32, __hmma_##shape##_st_c_f32)                   \
  __VOLUTE_ACCUMULATOR(M, N, 16, int, int, __imma_##shape##_ld_c, __imma_##shape##_st_c_i32)                           \
  __VOLUTE_PRODUCT(M, N, 16, __half, int, __half, int, __half, int, __hmma_##shape##_mma_f16f16)                       \
  __VOLUTE_PRODUCT(M, N, 16, __half, int, __half, int, float, float, __hmma_##shape##_mma_f16f32)                      \
  __VOLUTE_PRODUCT(M, N, 16, __half, int, float, float, __half, int, __hmma_##shape##_mma_f32f16)                      \
  __VOLUTE_PRODUCT(M, N, 16, __half, int, float, float, float, float, __hmma_##shape##_mma_f32f32)                     \
  __VOLUTE_PRODUCT(M, N, 16, __nv_bfloat16, int, float, float, float, float, __mma_bf16_##shape##_mma_f32)             \
  __VOLUTE_INTEGER_PRODUCT(M, N, signed char, __imma_##shape##_mma_s8)                                                 \
  __VOLUTE_INTEGER_PRODUCT(M, N, unsigned char, __imma_##shape##_mma_u8)
__VOLUTE_SHAPE(16, 16, m16n16k16) __VOLUTE_SHAPE(32, 8, m32n8k16) __VOLUTE_SHAPE(8, 32, m8n32k16)

__VOLUTE_OPERANDS(16, 16, 8, precision::tf32, 4, 4, int, __mma_tf32, )
__VOLUTE_ACCUMULATOR(16, 16, 8, float, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
__VOLUTE_PRODUCT(16, 16, 8, precision::tf32, int, float, float, float, float, __mma_tf32_m16n16k8_mma_f32)

__VOLUTE_OPERANDS(8, 8, 4, double, 1, 1, double, __dmma, )
__VOLUTE_ACCUMULATOR(8, 8, 4, double, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
__VOLUTE_PRODUCT(8, 8, 4, double, double, double, double, double, double, __dmma_m8n8k4_mma_f64)
} // namespace wmma
} // namespace nvcuda
