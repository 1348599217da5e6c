// The atomic functions. They order nothing, as in CUDA. The `_block` and `_system` forms are the plain ones,
// whose scope is the widest. clang's builtins for atomicInc and atomicDec are relaxed only where they name a scope.
#pragma once

#define __VOLUTE_ATOMIC(name, T, builtin)                                                                              \
  __VOLUTE_DEVICE T name(T *__p, T __x) { return builtin(__p, __x, __ATOMIC_RELAXED); }
#define __VOLUTE_ATOMIC_CAS(name, T)                                                                                   \
  __VOLUTE_DEVICE T name(T *__p, T __expected, T __x) {                                                                \
    __atomic_compare_exchange_n(__p, &__expected, __x, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);                     \
    return __expected;                                                                                                 \
  }
#define __VOLUTE_INTEGER_ATOMICS(scope, T)                                                                             \
  __VOLUTE_ATOMIC(atomicMin##scope, T, __atomic_fetch_min) __VOLUTE_ATOMIC(atomicMax##scope, T, __atomic_fetch_max)    \
  __VOLUTE_ATOMIC(atomicAnd##scope, T, __atomic_fetch_and) __VOLUTE_ATOMIC(atomicOr##scope, T, __atomic_fetch_or)      \
  __VOLUTE_ATOMIC(atomicXor##scope, T, __atomic_fetch_xor)
#define __VOLUTE_EXCHANGING_ATOMICS(scope, T)                                                                          \
  __VOLUTE_INTEGER_ATOMICS(scope, T) __VOLUTE_ATOMIC(atomicAdd##scope, T, __atomic_fetch_add)                          \
  __VOLUTE_ATOMIC(atomicExch##scope, T, __atomic_exchange_n) __VOLUTE_ATOMIC_CAS(atomicCAS##scope, T)
#define __VOLUTE_ATOMICS(scope)                                                                                        \
  __VOLUTE_EXCHANGING_ATOMICS(scope, int) __VOLUTE_EXCHANGING_ATOMICS(scope, unsigned)                                 \
  __VOLUTE_EXCHANGING_ATOMICS(scope, unsigned long long) __VOLUTE_INTEGER_ATOMICS(scope, long long)                    \
  __VOLUTE_ATOMIC(atomicSub##scope, int, __atomic_fetch_sub) __VOLUTE_ATOMIC(atomicSub##scope, unsigned, __atomic_fetch_sub) \
  __VOLUTE_ATOMIC(atomicAdd##scope, float, __atomic_fetch_add) __VOLUTE_ATOMIC(atomicAdd##scope, double, __atomic_fetch_add) \
  __VOLUTE_ATOMIC_CAS(atomicCAS##scope, unsigned short)                                                                \
  __VOLUTE_DEVICE unsigned atomicInc##scope(unsigned *__p, unsigned __limit) { return __nvvm_atom_sys_inc_gen_ui(__p, __limit); } \
  __VOLUTE_DEVICE unsigned atomicDec##scope(unsigned *__p, unsigned __limit) { return __nvvm_atom_sys_dec_gen_ui(__p, __limit); } \
  __VOLUTE_DEVICE float atomicExch##scope(float *__p, float __x) {                                                     \
    return __int_as_float(atomicExch((int *)__p, __float_as_int(__x)));                                                \
  }                                                                                                                    \
  __VOLUTE_DEVICE float2 atomicAdd##scope(float2 *__p, float2 __v) {                                                   \
    return {atomicAdd(&__p->x, __v.x), atomicAdd(&__p->y, __v.y)};                                                     \
  }                                                                                                                    \
  __VOLUTE_DEVICE float4 atomicAdd##scope(float4 *__p, float4 __v) {                                                   \
    return {atomicAdd(&__p->x, __v.x), atomicAdd(&__p->y, __v.y), atomicAdd(&__p->z, __v.z), atomicAdd(&__p->w, __v.w)}; \
  }

__VOLUTE_ATOMICS() __VOLUTE_ATOMICS(_block) __VOLUTE_ATOMICS(_system)
