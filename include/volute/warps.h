// Shuffles, votes, matches and reductions among the lanes of a warp.
#pragma once

// A lane that only reads from a shuffle often passes it a variable that it never set. Without this, clang takes that
// path to be impossible, and drops the condition under which the variable is set.
#if __has_attribute(maybe_undef)
#define __VOLUTE_UNSET __attribute__((maybe_undef))
#else
#define __VOLUTE_UNSET
#endif

__device__ unsigned __activemask() __VOLUTE_IS("llvm.nvvm.activemask") __attribute__((convergent));
__VOLUTE_DEVICE void __syncwarp(unsigned __mask = ~0u) { __nvvm_bar_warp_sync(__mask); }
__VOLUTE_DEVICE int __all_sync(unsigned __mask, int __predicate) { return __nvvm_vote_all_sync(__mask, __predicate); }
__VOLUTE_DEVICE int __any_sync(unsigned __mask, int __predicate) { return __nvvm_vote_any_sync(__mask, __predicate); }
__VOLUTE_DEVICE int __uni_sync(unsigned __mask, int __predicate) { return __nvvm_vote_uni_sync(__mask, __predicate); }
__VOLUTE_DEVICE unsigned __ballot_sync(unsigned __mask, int __predicate) { return __nvvm_vote_ballot_sync(__mask, __predicate); }

#define __VOLUTE_EACH_NUMBER(declare, ...)                                                                             \
  declare(int, __VA_ARGS__) declare(unsigned, __VA_ARGS__) declare(long, __VA_ARGS__) declare(unsigned long, __VA_ARGS__) \
  declare(long long, __VA_ARGS__) declare(unsigned long long, __VA_ARGS__) declare(float, __VA_ARGS__)                 \
  declare(double, __VA_ARGS__)

namespace __volute {
// Passes each word of a value through `__exchange`.
template <class _T, class _F> __VOLUTE_DEVICE _T wordwise(_T __x, _F __exchange) {
  int __words[(sizeof(_T) + 3) / 4] = {};
  __builtin_memcpy(__words, &__x, sizeof(_T));
#pragma unroll
  for (unsigned __i = 0; __i < sizeof __words / 4; __i++) __words[__i] = __exchange(__words[__i]);
  __builtin_memcpy(&__x, __words, sizeof(_T));
  return __x;
}

template <class _T> __VOLUTE_DEVICE long long bits_of(_T __x) {
  long long __bits = 0;
  __builtin_memcpy(&__bits, &__x, sizeof(_T));
  return __bits;
}

__device__ unsigned match(unsigned, int) __VOLUTE_IS("llvm.nvvm.match.any.sync.i32") __attribute__((convergent));
} // namespace __volute

// Shuffles of any type. The instruction's last operand holds the segments' mask above the last lane that may be read.
#define __VOLUTE_SHUFFLE(mode, last)                                                                                   \
  template <class _T> __VOLUTE_DEVICE _T shuffle_##mode(unsigned __mask, __VOLUTE_UNSET _T __x, int __lane, int __width) { \
    return wordwise(__x, [=](int __word) __attribute__((always_inline, nodebug)) {                                     \
      return __nvvm_shfl_sync_##mode##_i32(__mask, __word, __lane, (warpSize - __width) << 8 | last);                  \
    });                                                                                                                \
  }
namespace __volute {
__VOLUTE_SHUFFLE(idx, 31) __VOLUTE_SHUFFLE(bfly, 31) __VOLUTE_SHUFFLE(up, 0) __VOLUTE_SHUFFLE(down, 31)
} // namespace __volute

// Overloads, so that small integers and enumerations are promoted; templates, so that only those in use cost time.
#define __VOLUTE_SHUFFLE_OF(T, name, Lane, mode)                                                                       \
  template <class _T = T> __VOLUTE_DEVICE T name(unsigned __mask, __VOLUTE_UNSET T __x, Lane __lane, int __width = warpSize) { \
    return __volute::shuffle_##mode<_T>(__mask, __x, __lane, __width);                                                 \
  }
#define __VOLUTE_SHUFFLES(T, ...)                                                                                      \
  __VOLUTE_SHUFFLE_OF(T, __shfl_sync, int, idx) __VOLUTE_SHUFFLE_OF(T, __shfl_xor_sync, int, bfly)                     \
  __VOLUTE_SHUFFLE_OF(T, __shfl_up_sync, unsigned, up) __VOLUTE_SHUFFLE_OF(T, __shfl_down_sync, unsigned, down)
__VOLUTE_EACH_NUMBER(__VOLUTE_SHUFFLES, )

#define __VOLUTE_MATCH(T, ...)                                                                                         \
  __VOLUTE_DEVICE unsigned __match_any_sync(unsigned __mask, T __x) {                                                  \
    long long __bits = __volute::bits_of(__x);                                                                         \
    return __volute::match(__mask, __bits) & (sizeof(T) > 4 ? __volute::match(__mask, __bits >> 32) : ~0u);            \
  }                                                                                                                    \
  __VOLUTE_DEVICE unsigned __match_all_sync(unsigned __mask, T __x, int *__isSame) {                                   \
    long long __bits = __volute::bits_of(__x);                                                                         \
    return sizeof(T) > 4 ? __nvvm_match_all_sync_i64p(__mask, __bits, __isSame)                                        \
                         : __nvvm_match_all_sync_i32p(__mask, __bits, __isSame);                                       \
  }
__VOLUTE_EACH_NUMBER(__VOLUTE_MATCH, )

#define __VOLUTE_REDUCE(name, T, operation)                                                                            \
  __VOLUTE_DEVICE T __reduce_##name##_sync(unsigned __mask, T __x) { return __nvvm_redux_sync_##operation(__x, __mask); }
__VOLUTE_REDUCE(add, int, add) __VOLUTE_REDUCE(min, int, min) __VOLUTE_REDUCE(max, int, max)
__VOLUTE_REDUCE(add, unsigned, add) __VOLUTE_REDUCE(min, unsigned, umin) __VOLUTE_REDUCE(max, unsigned, umax)
__VOLUTE_REDUCE(and, unsigned, and) __VOLUTE_REDUCE(or, unsigned, or) __VOLUTE_REDUCE(xor, unsigned, xor)
