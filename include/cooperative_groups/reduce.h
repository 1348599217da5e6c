// Reductions over a tile or a coalesced group. Every thread gets the result.
#pragma once
#include "scan.h"

namespace cooperative_groups {

template <class _T, class _F> __VOLUTE_DEVICE _T __by_shuffles(const coalesced_group &__group, _T __x, _F &__f) {
  return __group.shfl(inclusive_scan(__group, __x, __f), __group.size() - 1);
}

template <unsigned __n, class _T, class _F> __VOLUTE_DEVICE _T __by_shuffles(const thread_block_tile<__n> &__tile, _T __x, _F &__f) {
#pragma unroll
  for (unsigned __step = __n / 2; __step > 0; __step /= 2) __x = __f(__x, __tile.shfl_xor(__x, __step));
  return __x;
}

template <class _Group, class _T, class _F> __VOLUTE_DEVICE _T __reduce(const _Group &__group, _T __x, _F &__f) {
  return __by_shuffles(__group, __x, __f);
}

// What a warp does in one step.
#define __VOLUTE_DIRECT_REDUCE(T, Operator, name)                                                                      \
  template <class _Group> __VOLUTE_DEVICE T __reduce(const _Group &__group, T __x, Operator<T> &) {                    \
    return __reduce_##name##_sync(__group.__mask(), __x);                                                              \
  }
#define __VOLUTE_DIRECT_REDUCES(T)                                                                                     \
  __VOLUTE_DIRECT_REDUCE(T, plus, add) __VOLUTE_DIRECT_REDUCE(T, less, min) __VOLUTE_DIRECT_REDUCE(T, greater, max)    \
  __VOLUTE_DIRECT_REDUCE(T, bit_and, and) __VOLUTE_DIRECT_REDUCE(T, bit_or, or) __VOLUTE_DIRECT_REDUCE(T, bit_xor, xor)
__VOLUTE_DIRECT_REDUCES(int) __VOLUTE_DIRECT_REDUCES(unsigned)

template <class _Group, class _T, class _F>
__VOLUTE_DEVICE auto reduce(const _Group &__group, _T __x, _F &&__f) -> decltype(__f(__x, __x)) {
  return __reduce(__group, decltype(__f(__x, __x))(__x), __f);
}

} // namespace cooperative_groups
