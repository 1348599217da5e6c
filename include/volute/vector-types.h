// `float4` and its kin, and `dim3`.
#pragma once

#define __VOLUTE_VECTOR4(name, T, alignment)                                                                           \
  struct __align__(alignment) name { T x, y, z, w; };                                                                  \
  __VOLUTE_BOTH constexpr name make_##name(T __x, T __y, T __z, T __w) { return {__x, __y, __z, __w}; }
#define __VOLUTE_VECTORS(name, T)                                                                                      \
  struct name##1 { T x; };                                                                                             \
  struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                                                 \
  struct name##3 { T x, y, z; };                                                                                       \
  __VOLUTE_BOTH constexpr name##1 make_##name##1(T __x) { return {__x}; }                                              \
  __VOLUTE_BOTH constexpr name##2 make_##name##2(T __x, T __y) { return {__x, __y}; }                                  \
  __VOLUTE_BOTH constexpr name##3 make_##name##3(T __x, T __y, T __z) { return {__x, __y, __z}; }                      \
  __VOLUTE_VECTOR4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)
#define __VOLUTE_WIDE_VECTORS(name, T)                                                                                 \
  __VOLUTE_VECTORS(name, T) __VOLUTE_VECTOR4(name##4_16a, T, 16) __VOLUTE_VECTOR4(name##4_32a, T, 32)

__VOLUTE_VECTORS(char, signed char) __VOLUTE_VECTORS(uchar, unsigned char)
__VOLUTE_VECTORS(short, short) __VOLUTE_VECTORS(ushort, unsigned short)
__VOLUTE_VECTORS(int, int) __VOLUTE_VECTORS(uint, unsigned) __VOLUTE_VECTORS(float, float)
__VOLUTE_WIDE_VECTORS(long, long) __VOLUTE_WIDE_VECTORS(ulong, unsigned long) __VOLUTE_WIDE_VECTORS(double, double)
__VOLUTE_WIDE_VECTORS(longlong, long long) __VOLUTE_WIDE_VECTORS(ulonglong, unsigned long long)

struct dim3 {
  unsigned x, y, z;
  __VOLUTE_BOTH constexpr dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1) : x(__x), y(__y), z(__z) {}
  __VOLUTE_BOTH constexpr dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
  __VOLUTE_BOTH constexpr operator uint3() const { return {x, y, z}; }
};
