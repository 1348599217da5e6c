// Scans over a tile or a coalesced group.
#pragma once
#include "../cooperative_groups.h"

namespace cooperative_groups {

template <class _Group, class _T, class _F = plus<_T>>
__VOLUTE_DEVICE auto inclusive_scan(const _Group &__group, _T __x, _F &&__f = {}) -> decltype(__f(__x, __x)) {
  decltype(__f(__x, __x)) __total = __x;
  for (unsigned __step = 1; __step < __group.size(); __step *= 2) {
    auto __before = __group.shfl_up(__total, __step);
    if (__group.thread_rank() >= __step) __total = __f(__total, __before);
  }
  return __total;
}

template <class _Group, class _T, class _F = plus<_T>>
__VOLUTE_DEVICE auto exclusive_scan(const _Group &__group, _T __x, _F &&__f = {}) -> decltype(__f(__x, __x)) {
  auto __before = __group.shfl_up(inclusive_scan(__group, __x, __f), 1);
  return __group.thread_rank() == 0 ? decltype(__before){} : __before;
}

} // namespace cooperative_groups
