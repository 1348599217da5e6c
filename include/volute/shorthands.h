// What the other headers are written with. Their parameters have reserved names, since a user's -D is in force here.
#pragma once
#include <stddef.h>

// Without debug information, an error inside one of these is placed at the user's call.
#define __VOLUTE_INLINE __inline__ __attribute__((always_inline, nodebug))
#define __VOLUTE_DEVICE __device__ __VOLUTE_INLINE
#define __VOLUTE_BOTH __host__ __device__ __VOLUTE_INLINE

// Makes a declaration another name for a function of libdevice, or for an intrinsic that not every clang has a builtin for.
#define __VOLUTE_IS(symbol) __asm__(symbol) __attribute__((nothrow))
#if __has_attribute(noconvergent)
#define __VOLUTE_PURE(symbol) __asm__(symbol) __attribute__((const, nothrow, noconvergent))
#else
#define __VOLUTE_PURE(symbol) __asm__(symbol) __attribute__((const, nothrow))
#endif

// Volute refuses a kernel that reaches this, with the literal as its reason. The file's other kernels still compile.
extern "C" __device__ void __volute_unsupported(const char *) __attribute__((nothrow));

namespace __volute {
template <bool, class _T = void> struct enable_if {};
template <class _T> struct enable_if<true, _T> { typedef _T type; };
// For a parameter that takes no part in deduction.
template <class _T> using exactly = typename enable_if<true, _T>::type;
} // namespace __volute
