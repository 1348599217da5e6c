// A 16-bit floating-point type, its pair, and their functions. cuda_fp16.h and cuda_bf16.h each include this with:
//   _H, _H2, _HRaw, _H2Raw          the two types, and their bits as plain structs
//   __VOLUTE_NAMED(before, after)   a function's name with the type's in the middle
//   __volute::widened               to a type whose arithmetic, once rounded to _H, is exact
//   __volute::narrowed_…            that rounding
//   __volute::fused                 a multiply-add with one rounding
// Host code may call all of it, since host code is only parsed.

#define __VOLUTE_TEXT(...) __VOLUTE_TEXT_OF(__VA_ARGS__)
#define __VOLUTE_TEXT_OF(...) #__VA_ARGS__
#define __VOLUTE_ROUNDINGS(declare, ...) declare(_rn, __VA_ARGS__) declare(_rz, __VA_ARGS__) declare(_ru, __VA_ARGS__) declare(_rd, __VA_ARGS__)
#define __VOLUTE_INTEGERS(declare)                                                                                     \
  declare(short, short) declare(ushort, unsigned short) declare(int, int) declare(uint, unsigned) declare(ll, long long) \
  declare(ull, unsigned long long)

// libdevice passes these types as their bits.
#define __VOLUTE_BITS_FROM(mode, name, T)                                                                              \
  __device__ unsigned short __VOLUTE_NAMED(name##2, mode)(T) __VOLUTE_PURE(__VOLUTE_TEXT(__VOLUTE_NAMED(__nv_##name##2, mode)));
#define __VOLUTE_BITS_TO(mode, name, T)                                                                                \
  __device__ T __VOLUTE_NAMED(, 2##name##mode)(unsigned short) __VOLUTE_PURE(__VOLUTE_TEXT(__VOLUTE_NAMED(__nv_, 2##name##mode)));
#define __VOLUTE_BIT_CONVERSIONS(name, T) __VOLUTE_ROUNDINGS(__VOLUTE_BITS_FROM, name, T) __VOLUTE_ROUNDINGS(__VOLUTE_BITS_TO, name, T)
namespace __volute {
__VOLUTE_INTEGERS(__VOLUTE_BIT_CONVERSIONS)
__VOLUTE_ROUNDINGS(__VOLUTE_BITS_FROM, float, float) __VOLUTE_BITS_FROM(_rn, double, double)
} // namespace __volute

#define __VOLUTE_FROM(T, name)                                                                                         \
  __VOLUTE_IMPLICIT __VOLUTE_BOTH _H(T __v) : __x(__volute::__VOLUTE_NAMED(name##2, _rn)(__v)) {}
#define __VOLUTE_WITH_INTEGER(name, T)                                                                                 \
  __VOLUTE_FROM(T, name)                                                                                               \
  __VOLUTE_IMPLICIT __VOLUTE_BOTH operator T() const { return __volute::__VOLUTE_NAMED(, 2##name##_rz)(__x); }
#define __VOLUTE_TO_BYTE(T, least)                                                                                     \
  __VOLUTE_IMPLICIT __VOLUTE_BOTH operator T() const { return min(max(int(*this), least), least + 255); }

struct _H {
  unsigned short __x;
  _H() = default;
  __VOLUTE_BOTH constexpr _H(const _HRaw &__raw) : __x(__raw.x) {}
  __VOLUTE_BOTH operator _HRaw() const { return {__x}; }
  __VOLUTE_BOTH operator _HRaw() const volatile { return {__x}; }
  __VOLUTE_BOTH volatile _H &operator=(const _HRaw &__raw) volatile { return __x = __raw.x, *this; }
  __VOLUTE_FROM(float, float) __VOLUTE_FROM(double, double)
  __VOLUTE_IMPLICIT __VOLUTE_BOTH operator float() const { return __volute::widened(_HRaw{__x}); }
  __VOLUTE_IMPLICIT __VOLUTE_BOTH constexpr operator bool() const { return __x & 0x7fff; }
  __VOLUTE_INTEGERS(__VOLUTE_WITH_INTEGER) __VOLUTE_WITH_INTEGER(ll, long) __VOLUTE_WITH_INTEGER(ull, unsigned long)
  __VOLUTE_TO_BYTE(signed char, -128) __VOLUTE_TO_BYTE(unsigned char, 0) __VOLUTE_TO_BYTE(char, (char(-1) < 0 ? -128 : 0))
};

struct __align__(4) _H2 {
  _H x, y;
  _H2() = default;
  __VOLUTE_BOTH constexpr _H2(const _H &__x, const _H &__y) : x(__x), y(__y) {}
  __VOLUTE_BOTH constexpr _H2(const _H2Raw &__raw) : x(_HRaw{__raw.x}), y(_HRaw{__raw.y}) {}
  __VOLUTE_BOTH operator _H2Raw() const { return {x.__x, y.__x}; }
};

#define __VOLUTE_IS_JUST(R, name, parameters, ...) __VOLUTE_BOTH R name parameters { return __VA_ARGS__; }

// Conversions.
#define __VOLUTE_CONVERT_FROM(mode, name, T)                                                                           \
  __VOLUTE_IS_JUST(_H, __VOLUTE_NAMED(__##name##2, mode), (T __v), _HRaw{__volute::__VOLUTE_NAMED(name##2, mode)(__v)})
#define __VOLUTE_CONVERT_TO(mode, name, T)                                                                             \
  __VOLUTE_IS_JUST(T, __VOLUTE_NAMED(__, 2##name##mode), (_H __a), __volute::__VOLUTE_NAMED(, 2##name##mode)(__a.__x))
#define __VOLUTE_CONVERSIONS(name, T) __VOLUTE_ROUNDINGS(__VOLUTE_CONVERT_FROM, name, T) __VOLUTE_ROUNDINGS(__VOLUTE_CONVERT_TO, name, T)
__VOLUTE_INTEGERS(__VOLUTE_CONVERSIONS) __VOLUTE_ROUNDINGS(__VOLUTE_CONVERT_FROM, float, float)
__VOLUTE_IS_JUST(_H, __VOLUTE_NAMED(__float2, ), (float __v), _H(__v))
__VOLUTE_IS_JUST(_H, __VOLUTE_NAMED(__double2, ), (double __v), _H(__v))
__VOLUTE_IS_JUST(float, __VOLUTE_NAMED(__, 2float), (_H __a), float(__a))
__VOLUTE_IS_JUST(signed char, __VOLUTE_NAMED(__, 2char_rz), (_H __a), (signed char)__a)
__VOLUTE_IS_JUST(unsigned char, __VOLUTE_NAMED(__, 2uchar_rz), (_H __a), (unsigned char)__a)
__VOLUTE_IS_JUST(short, __VOLUTE_NAMED(__, _as_short), (_H __a), __a.__x)
__VOLUTE_IS_JUST(unsigned short, __VOLUTE_NAMED(__, _as_ushort), (_H __a), __a.__x)
__VOLUTE_IS_JUST(_H, __VOLUTE_NAMED(__short_as_, ), (short __v), _HRaw{(unsigned short)__v})
__VOLUTE_IS_JUST(_H, __VOLUTE_NAMED(__ushort_as_, ), (unsigned short __v), _HRaw{__v})

// Making pairs and taking them apart.
__VOLUTE_IS_JUST(_H2, __VOLUTE_NAMED(make_, 2), (_H __a, _H __b), {__a, __b})
__VOLUTE_IS_JUST(_H2, __VOLUTE_NAMED(__halves2, 2), (_H __a, _H __b), {__a, __b})
__VOLUTE_IS_JUST(_H2, __VOLUTE_NAMED(__float2, 2_rn), (float __v), {_H(__v), _H(__v)})
__VOLUTE_IS_JUST(_H2, __VOLUTE_NAMED(__floats2, 2_rn), (float __v, float __w), {_H(__v), _H(__w)})
__VOLUTE_IS_JUST(_H2, __VOLUTE_NAMED(__float22, 2_rn), (float2 __v), {_H(__v.x), _H(__v.y)})
__VOLUTE_IS_JUST(float2, __VOLUTE_NAMED(__, 22float2), (_H2 __a), {float(__a.x), float(__a.y)})
__VOLUTE_IS_JUST(_H2, __lowhigh2highlow, (_H2 __a), {__a.y, __a.x})
#define __VOLUTE_PART(part, lane)                                                                                      \
  __VOLUTE_IS_JUST(float, __##part##2float, (_H2 __a), float(__a.lane))                                                \
  __VOLUTE_IS_JUST(_H, __VOLUTE_NAMED(__##part##2, ), (_H2 __a), __a.lane)                                             \
  __VOLUTE_IS_JUST(_H2, __VOLUTE_NAMED(__##part##2, 2), (_H2 __a), {__a.lane, __a.lane})                               \
  __VOLUTE_IS_JUST(_H2, __VOLUTE_NAMED(__##part##s2, 2), (_H2 __a, _H2 __b), {__a.lane, __b.lane})
__VOLUTE_PART(low, x) __VOLUTE_PART(high, y)

// A function of one, two or three values, and the same for each half of pairs.
#define __VOLUTE_OF_1(name, name2, value)                                                                              \
  __VOLUTE_IS_JUST(_H, name, (_H __a), value) __VOLUTE_IS_JUST(_H2, name2, (_H2 __a), {name(__a.x), name(__a.y)})
#define __VOLUTE_OF_2(name, name2, value)                                                                              \
  __VOLUTE_IS_JUST(_H, name, (_H __a, _H __b), value)                                                                  \
  __VOLUTE_IS_JUST(_H2, name2, (_H2 __a, _H2 __b), {name(__a.x, __b.x), name(__a.y, __b.y)})
#define __VOLUTE_OF_3(name, name2, value)                                                                              \
  __VOLUTE_IS_JUST(_H, name, (_H __a, _H __b, _H __c), value)                                                          \
  __VOLUTE_IS_JUST(_H2, name2, (_H2 __a, _H2 __b, _H2 __c), {name(__a.x, __b.x, __c.x), name(__a.y, __b.y, __c.y)})
#define __VOLUTE_WIDE(a) __volute::widened(_HRaw{a.__x})
#define __VOLUTE_NAN _H(_HRaw{0x7fff})

// Comparisons. Those that end in `u` hold where an operand is NaN.
#define __VOLUTE_COMPARISON(name, value)                                                                               \
  __VOLUTE_IS_JUST(bool, __h##name, (_H __a, _H __b), value)                                                           \
  __VOLUTE_IS_JUST(bool, __hb##name##2, (_H2 __a, _H2 __b), __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y))        \
  __VOLUTE_IS_JUST(_H2, __h##name##2, (_H2 __a, _H2 __b),                                                              \
                   {__VOLUTE_ONE_IF(__h##name(__a.x, __b.x)), __VOLUTE_ONE_IF(__h##name(__a.y, __b.y))})               \
  __VOLUTE_IS_JUST(unsigned, __h##name##2_mask, (_H2 __a, _H2 __b),                                                    \
                   __h##name(__a.x, __b.x) * 0xffffu | __h##name(__a.y, __b.y) * 0xffff0000u)
#define __VOLUTE_ONE_IF(condition) _H(_HRaw{(unsigned short)(condition ? __VOLUTE_ONE_BITS : 0)})
__VOLUTE_COMPARISON(eq, __VOLUTE_WIDE(__a) == __VOLUTE_WIDE(__b)) __VOLUTE_COMPARISON(lt, __VOLUTE_WIDE(__a) < __VOLUTE_WIDE(__b))
__VOLUTE_COMPARISON(le, __VOLUTE_WIDE(__a) <= __VOLUTE_WIDE(__b)) __VOLUTE_COMPARISON(gt, __hlt(__b, __a))
__VOLUTE_COMPARISON(ge, __hle(__b, __a)) __VOLUTE_COMPARISON(ne, __hlt(__a, __b) || __hlt(__b, __a))
__VOLUTE_COMPARISON(equ, !__hne(__a, __b)) __VOLUTE_COMPARISON(neu, !__heq(__a, __b)) __VOLUTE_COMPARISON(ltu, !__hge(__a, __b))
__VOLUTE_COMPARISON(leu, !__hgt(__a, __b)) __VOLUTE_COMPARISON(gtu, !__hle(__a, __b)) __VOLUTE_COMPARISON(geu, !__hlt(__a, __b))
__VOLUTE_IS_JUST(bool, __hisnan, (_H __a), (__a.__x & 0x7fff) > __VOLUTE_INFINITY_BITS)
__VOLUTE_IS_JUST(_H2, __hisnan2, (_H2 __a), {__VOLUTE_ONE_IF(__hisnan(__a.x)), __VOLUTE_ONE_IF(__hisnan(__a.y))})
__VOLUTE_IS_JUST(int, __hisinf, (_H __a), (__a.__x & 0x7fff) != __VOLUTE_INFINITY_BITS ? 0 : __a.__x >> 15 ? -1 : 1)

// Of two zeros, the negative one is the lesser.
#define __VOLUTE_SMALL_EXTREME(name, wins, signs)                                                                      \
  __VOLUTE_OF_2(__h##name, __h##name##2,                                                                               \
                __heq(__a, __b) ? _H(_HRaw{(unsigned short)(__a.__x signs __b.__x)})                                   \
                : __hisnan(__b) ? (__hisnan(__a) ? __VOLUTE_NAN : __a) : wins(__a, __b) ? __a : __b)                   \
  __VOLUTE_OF_2(__h##name##_nan, __h##name##2_nan, __hisnan(__a) || __hisnan(__b) ? __VOLUTE_NAN : __h##name(__a, __b))
__VOLUTE_SMALL_EXTREME(min, __hlt, |) __VOLUTE_SMALL_EXTREME(max, __hgt, &)

// Arithmetic. A product may be fused with a sum, except in the `_rn` forms. Pairs go by halves, which the driver joins
// into packed instructions; as vectors, they would be taken apart and joined again in each round of a loop.
namespace __volute {
__VOLUTE_IS_JUST(_H, saturated, (_H __a), __hgt(__a, __VOLUTE_ONE_IF(false)) ? __hmin(__a, __VOLUTE_ONE_IF(true)) : __VOLUTE_ONE_IF(false))
} // namespace __volute
#define __VOLUTE_ARITHMETIC(name, op)                                                                                  \
  __VOLUTE_BOTH _H __h##name##_rn(_H __a, _H __b) {                                                                    \
    _Pragma("clang fp contract(off)") return __volute::__VOLUTE_NAMED(narrowed_, )(__VOLUTE_WIDE(__a) op __VOLUTE_WIDE(__b)); \
  }                                                                                                                    \
  __VOLUTE_OF_2(__h##name, __h##name##2, __volute::__VOLUTE_NAMED(narrowed_, )(__VOLUTE_WIDE(__a) op __VOLUTE_WIDE(__b))) \
  __VOLUTE_OF_2(__h##name##_sat, __h##name##2_sat, __volute::saturated(__h##name(__a, __b)))                           \
  __VOLUTE_IS_JUST(_H2, __h##name##2_rn, (_H2 __a, _H2 __b), {__h##name##_rn(__a.x, __b.x), __h##name##_rn(__a.y, __b.y)})
__VOLUTE_ARITHMETIC(add, +) __VOLUTE_ARITHMETIC(sub, -) __VOLUTE_ARITHMETIC(mul, *)
__VOLUTE_OF_2(__hdiv, __h2div, _H(float(__a) / float(__b)))
__VOLUTE_OF_1(__hneg, __hneg2, _HRaw{(unsigned short)(__a.__x ^ 0x8000)})
__VOLUTE_OF_1(__habs, __habs2, _HRaw{(unsigned short)(__a.__x & 0x7fff)})
__VOLUTE_OF_3(__hfma, __hfma2, __volute::fused(_HRaw(__a), _HRaw(__b), _HRaw(__c)))
__VOLUTE_OF_3(__hfma_sat, __hfma2_sat, __volute::saturated(__hfma(__a, __b, __c)))
__VOLUTE_OF_3(__hfma_relu, __hfma2_relu, __hmax_nan(__hfma(__a, __b, __c), __VOLUTE_ONE_IF(false)))
// A pair as a complex number.
__VOLUTE_IS_JUST(_H2, __hcmadd, (_H2 __a, _H2 __b, _H2 __c),
                 {__hfma(__hneg(__a.y), __b.y, __hfma(__a.x, __b.x, __c.x)), __hfma(__a.y, __b.x, __hfma(__a.x, __b.y, __c.y))})

#define __VOLUTE_IN_FLOAT(name) __VOLUTE_OF_1(h##name, h2##name, _H(name##f(float(__a))))
__VOLUTE_IN_FLOAT(ceil) __VOLUTE_IN_FLOAT(cos) __VOLUTE_IN_FLOAT(exp) __VOLUTE_IN_FLOAT(exp10) __VOLUTE_IN_FLOAT(exp2)
__VOLUTE_IN_FLOAT(floor) __VOLUTE_IN_FLOAT(log) __VOLUTE_IN_FLOAT(log10) __VOLUTE_IN_FLOAT(log2) __VOLUTE_IN_FLOAT(rint)
__VOLUTE_IN_FLOAT(rsqrt) __VOLUTE_IN_FLOAT(sin) __VOLUTE_IN_FLOAT(sqrt) __VOLUTE_IN_FLOAT(tanh) __VOLUTE_IN_FLOAT(trunc)
__VOLUTE_OF_1(hrcp, h2rcp, _H(1 / float(__a))) __VOLUTE_OF_1(htanh_approx, h2tanh_approx, htanh(__a))

#define __VOLUTE_OPERATOR(T, op, name)                                                                                 \
  __VOLUTE_IS_JUST(T, operator op, (const T &__a, const T &__b), name(__a, __b))                                       \
  __VOLUTE_IS_JUST(T &, operator op##=, (T &__a, const T &__b), __a = name(__a, __b))
#define __VOLUTE_STEP(T, op, name, ...)                                                                                \
  __VOLUTE_IS_JUST(T &, operator op, (T &__a), __a = name(__a, __VA_ARGS__))                                           \
  __VOLUTE_BOTH T operator op(T &__a, int) { T __old = __a; return op __a, __old; }
#define __VOLUTE_RELATION(T, op, name) __VOLUTE_IS_JUST(bool, operator op, (const T &__a, const T &__b), name(__a, __b))
#define __VOLUTE_OPERATORS(T, two, b, ...)                                                                             \
  __VOLUTE_OPERATOR(T, +, __hadd##two) __VOLUTE_OPERATOR(T, -, __hsub##two) __VOLUTE_OPERATOR(T, *, __hmul##two)       \
  __VOLUTE_OPERATOR(T, /, __h##two##div) __VOLUTE_STEP(T, ++, __hadd##two, __VA_ARGS__)                                \
  __VOLUTE_STEP(T, --, __hsub##two, __VA_ARGS__) __VOLUTE_IS_JUST(T, operator+, (const T &__a), __a)                   \
  __VOLUTE_IS_JUST(T, operator-, (const T &__a), __hneg##two(__a)) __VOLUTE_RELATION(T, ==, __h##b##eq##two)           \
  __VOLUTE_RELATION(T, !=, __h##b##neu##two) __VOLUTE_RELATION(T, <, __h##b##lt##two) __VOLUTE_RELATION(T, >, __h##b##gt##two) \
  __VOLUTE_RELATION(T, <=, __h##b##le##two) __VOLUTE_RELATION(T, >=, __h##b##ge##two)
#if __VOLUTE_HAS_OPERATORS
__VOLUTE_OPERATORS(_H, , , __VOLUTE_ONE_IF(true))
#endif
#if __VOLUTE_HAS_PAIR_OPERATORS
__VOLUTE_OPERATORS(_H2, 2, b, _H2(__VOLUTE_ONE_IF(true), __VOLUTE_ONE_IF(true)))
#endif

__VOLUTE_SHUFFLES(_H, ) __VOLUTE_SHUFFLES(_H2, )

#define __VOLUTE_SMALL_ATOMIC(T, Bits, add)                                                                            \
  __VOLUTE_DEVICE T atomicAdd(T *__p, T __a) {                                                                         \
    for (Bits __old = __atomic_load_n((Bits *)__p, __ATOMIC_RELAXED), __seen;; __old = __seen) {                       \
      __seen = atomicCAS((Bits *)__p, __old, __builtin_bit_cast(Bits, add(__builtin_bit_cast(T, __old), __a)));        \
      if (__seen == __old) return __builtin_bit_cast(T, __old);                                                        \
    }                                                                                                                  \
  }
__VOLUTE_SMALL_ATOMIC(_H, unsigned short, __hadd) __VOLUTE_SMALL_ATOMIC(_H2, unsigned, __hadd2)

#undef _H
#undef _H2
#undef _HRaw
#undef _H2Raw
#undef __VOLUTE_NAMED
#undef __VOLUTE_ONE_BITS
#undef __VOLUTE_INFINITY_BITS
#undef __VOLUTE_IMPLICIT
#undef __VOLUTE_HAS_OPERATORS
#undef __VOLUTE_HAS_PAIR_OPERATORS
