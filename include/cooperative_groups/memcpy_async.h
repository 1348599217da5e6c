// Copies that a group shares out. They are done at once, so waiting is only a barrier.
#pragma once
#include "../cooperative_groups.h"

namespace cooperative_groups {

template <class _Group, class _T>
__VOLUTE_DEVICE void memcpy_async(const _Group &__group, _T *__to, size_t __toCount, const _T *__from, size_t __fromCount) {
  for (size_t __i = __group.thread_rank(); __i < min(__toCount, __fromCount); __i += __group.size()) __to[__i] = __from[__i];
}

template <class _Group, class _T> __VOLUTE_DEVICE void memcpy_async(const _Group &__group, _T *__to, const _T *__from, size_t __bytes) {
  size_t __count = __bytes / sizeof(_T), __rest = __bytes % sizeof(_T);
  memcpy_async(__group, __to, __count, __from, __count);
  memcpy_async(__group, (char *)(__to + __count), __rest, (const char *)(__from + __count), __rest);
}

template <class _Group> __VOLUTE_DEVICE void memcpy_async(const _Group &__group, void *__to, const void *__from, size_t __bytes) {
  memcpy_async(__group, (char *)__to, __bytes, (const char *)__from, __bytes);
}

template <class _Group> __VOLUTE_DEVICE void wait(const _Group &__group) { __group.sync(); }
template <unsigned, class _Group> __VOLUTE_DEVICE void wait_prior(const _Group &__group) { __group.sync(); }

} // namespace cooperative_groups
