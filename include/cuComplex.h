// Complex numbers as pairs.
#pragma once

#define __VOLUTE_COMPLEX(C, T, f)                                                                                      \
  typedef T##2 C;                                                                                                      \
  __VOLUTE_BOTH C make_##C(T __x, T __y) { return {__x, __y}; }                                                        \
  __VOLUTE_BOTH T cuCreal##f(C __a) { return __a.x; }                                                                  \
  __VOLUTE_BOTH T cuCimag##f(C __a) { return __a.y; }                                                                  \
  __VOLUTE_BOTH T cuCabs##f(C __a) { return hypot##f(__a.x, __a.y); }                                                  \
  __VOLUTE_BOTH C cuConj##f(C __a) { return {__a.x, -__a.y}; }                                                         \
  __VOLUTE_BOTH C cuCadd##f(C __a, C __b) { return {__a.x + __b.x, __a.y + __b.y}; }                                   \
  __VOLUTE_BOTH C cuCsub##f(C __a, C __b) { return {__a.x - __b.x, __a.y - __b.y}; }                                   \
  __VOLUTE_BOTH C cuCmul##f(C __a, C __b) { return {__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x}; }   \
  __VOLUTE_BOTH C cuCfma##f(C __a, C __b, C __c) { return cuCadd##f(cuCmul##f(__a, __b), __c); }                       \
  __VOLUTE_BOTH C cuCdiv##f(C __a, C __b) {                                                                            \
    /* Scaled, so that the squares do not overflow. */                                                                 \
    T __scale = fmax##f(fabs##f(__b.x), fabs##f(__b.y)), __x = __b.x / __scale, __y = __b.y / __scale;                 \
    C __product = cuCmul##f({__a.x / __scale, __a.y / __scale}, {__x, -__y});                                          \
    return {__product.x / (__x * __x + __y * __y), __product.y / (__x * __x + __y * __y)};                             \
  }
__VOLUTE_COMPLEX(cuFloatComplex, float, f) __VOLUTE_COMPLEX(cuDoubleComplex, double, )

typedef cuFloatComplex cuComplex;
__VOLUTE_BOTH cuComplex make_cuComplex(float __x, float __y) { return {__x, __y}; }
__VOLUTE_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __a) { return {__a.x, __a.y}; }
__VOLUTE_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __a) { return {float(__a.x), float(__a.y)}; }
