// The primitives for asynchronous copies. A copy is done at once, so there is never anything to wait for.
#pragma once

__VOLUTE_DEVICE void __pipeline_memcpy_async(void *__to, const void *__from, size_t __bytes, size_t __zeros = 0) {
  // Both addresses are aligned to the size, which is 4, 8 or 16.
  void *__words = __builtin_assume_aligned(__to, 4);
  memcpy(__words, __builtin_assume_aligned(__from, 4), __bytes - __zeros);
  memset((char *)__words + __bytes - __zeros, 0, __zeros);
}
__VOLUTE_DEVICE void __pipeline_commit() {}
__VOLUTE_DEVICE void __pipeline_wait_prior(size_t) {}
