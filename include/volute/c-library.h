// The parts of the C library that device code has, and the headers that nvcc includes for host code.
#pragma once

extern "C" {
__device__ int printf(const char *, ...);
__device__ int vprintf(const char *, const char *);
__device__ void __assertfail(const char *, const char *, unsigned, const char *, size_t) __attribute__((noreturn));
}

__VOLUTE_DEVICE void free(void *) { __volute_unsupported("a kernel has no heap for malloc, free, new and delete"); }
__VOLUTE_DEVICE void *malloc(size_t) { return free(nullptr), nullptr; }

// What `assert` calls with glibc and musl, and on macOS.
__VOLUTE_DEVICE void __assert_fail(const char *__text, const char *__file, unsigned __line, const char *__function) {
  __assertfail(__text, __file, __line, __function, 1);
}
__VOLUTE_DEVICE void __assert_rtn(const char *__function, const char *__file, int __line, const char *__text) {
  __assertfail(__text, __file, __line, __function, 1);
}

__VOLUTE_DEVICE void *memcpy(void *__to, const void *__from, size_t __n) { return __builtin_memcpy(__to, __from, __n); }
__VOLUTE_DEVICE void *memset(void *__to, int __byte, size_t __n) { return __builtin_memset(__to, __byte, __n); }

__VOLUTE_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
__VOLUTE_DEVICE long clock() { return __nvvm_read_ptx_sreg_clock(); }

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
