// The functions on two shorts or four bytes in a word, and the three-way minima and maxima.
#pragma once

#define __VOLUTE_SIMD_OF(name, ...)                                                                                    \
  __VOLUTE_INTRINSIC(unsigned, v##name##2, __VA_ARGS__) __VOLUTE_INTRINSIC(unsigned, v##name##4, __VA_ARGS__)
#define __VOLUTE_SIMD(name) __VOLUTE_SIMD_OF(name, unsigned, unsigned)
#define __VOLUTE_SIMD_SIGNS(name) __VOLUTE_SIMD(name##s) __VOLUTE_SIMD(name##u)

__VOLUTE_SIMD_OF(abs, unsigned) __VOLUTE_SIMD_OF(absss, unsigned) __VOLUTE_SIMD_OF(neg, unsigned) __VOLUTE_SIMD_OF(negss, unsigned)
__VOLUTE_SIMD(add) __VOLUTE_SIMD(addss) __VOLUTE_SIMD(addus) __VOLUTE_SIMD(sub) __VOLUTE_SIMD(subss) __VOLUTE_SIMD(subus)
__VOLUTE_SIMD(haddu) __VOLUTE_SIMD(cmpeq) __VOLUTE_SIMD(cmpne) __VOLUTE_SIMD(seteq) __VOLUTE_SIMD(setne)
__VOLUTE_SIMD_SIGNS(absdiff) __VOLUTE_SIMD_SIGNS(avg) __VOLUTE_SIMD_SIGNS(max) __VOLUTE_SIMD_SIGNS(min) __VOLUTE_SIMD_SIGNS(sad)
__VOLUTE_SIMD_SIGNS(cmpge) __VOLUTE_SIMD_SIGNS(cmpgt) __VOLUTE_SIMD_SIGNS(cmple) __VOLUTE_SIMD_SIGNS(cmplt)
__VOLUTE_SIMD_SIGNS(setge) __VOLUTE_SIMD_SIGNS(setgt) __VOLUTE_SIMD_SIGNS(setle) __VOLUTE_SIMD_SIGNS(setlt)

#define __VOLUTE_FORMULA(R, name, parameters, value) __VOLUTE_DEVICE R name parameters { return value; }
#define __VOLUTE_THREE_WAY(name, type, T, choose, add)                                                                 \
  __VOLUTE_FORMULA(T, __vi##name##3_##type, (T __a, T __b, T __c), choose(choose(__a, __b), __c))                  \
  __VOLUTE_FORMULA(T, __viadd##name##_##type, (T __a, T __b, T __c), choose(T(add(__a, __b)), __c))
#define __VOLUTE_RECTIFIED(name, type, T, choose, greater)                                                             \
  __VOLUTE_FORMULA(T, __vi##name##_##type##_relu, (T __a, T __b), greater(choose(__a, __b), T(0)))                 \
  __VOLUTE_FORMULA(T, __vi##name##3_##type##_relu, (T __a, T __b, T __c), greater(__vi##name##3_##type(__a, __b, __c), T(0))) \
  __VOLUTE_FORMULA(T, __viadd##name##_##type##_relu, (T __a, T __b, T __c), greater(__viadd##name##_##type(__a, __b, __c), T(0)))
#define __VOLUTE_WITH_WINNER(name, op, sign, T, L)                                                                     \
  __VOLUTE_DEVICE T __vib##name##_##sign##32(T __a, T __b, bool *__isFirst) { return (*__isFirst = __a op __b) ? __a : __b; } \
  __VOLUTE_FORMULA(unsigned, __vib##name##_##sign##16x2, (unsigned __a, unsigned __b, bool *__high, bool *__low),         \
                (*__high = (L)(__a >> 16) op (L)(__b >> 16), *__low = (L)__a op (L)__b, __v##name##sign##2(__a, __b)))
#define __VOLUTE_ADD(a, b) unsigned(a) + b
#define __VOLUTE_DYNAMIC_PROGRAMMING(name, op)                                                                         \
  __VOLUTE_THREE_WAY(name, s32, int, name, __VOLUTE_ADD) __VOLUTE_THREE_WAY(name, u32, unsigned, name, __VOLUTE_ADD)   \
  __VOLUTE_THREE_WAY(name, s16x2, unsigned, __v##name##s2, __vadd2)                                                    \
  __VOLUTE_THREE_WAY(name, u16x2, unsigned, __v##name##u2, __vadd2)                                                    \
  __VOLUTE_RECTIFIED(name, s32, int, name, max) __VOLUTE_RECTIFIED(name, s16x2, unsigned, __v##name##s2, __vmaxs2)     \
  __VOLUTE_WITH_WINNER(name, op, s, int, short) __VOLUTE_WITH_WINNER(name, op, u, unsigned, unsigned short)
__VOLUTE_DYNAMIC_PROGRAMMING(min, <=) __VOLUTE_DYNAMIC_PROGRAMMING(max, >=)
