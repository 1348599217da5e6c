// Loads and stores with cache hints, which SPIR-V has no use for, and the address spaces of pointers.
#pragma once

#define __VOLUTE_LOAD(name) template <class _T> __VOLUTE_DEVICE _T name(const _T *__p) { return *__p; }
#define __VOLUTE_STORE(name) template <class _T> __VOLUTE_DEVICE void name(_T *__p, __volute::exactly<_T> __x) { *__p = __x; }
__VOLUTE_LOAD(__ldg) __VOLUTE_LOAD(__ldca) __VOLUTE_LOAD(__ldcg) __VOLUTE_LOAD(__ldcs) __VOLUTE_LOAD(__ldlu)
__VOLUTE_STORE(__stwb) __VOLUTE_STORE(__stcg) __VOLUTE_STORE(__stcs) __VOLUTE_STORE(__stwt)

// This one must read again each time. A volatile struct cannot be copied, so it is read in parts of its alignment.
template <class _T> __VOLUTE_DEVICE _T __ldcv(const _T *__p) {
  typedef decltype(__builtin_choose_expr(alignof(_T) > 2, 0u, __builtin_choose_expr(alignof(_T) > 1, short(), char()))) _Part;
  struct { _Part __at[sizeof(_T) / sizeof(_Part)]; } __parts;
  for (unsigned __i = 0; __i < sizeof(_T) / sizeof(_Part); __i++) __parts.__at[__i] = ((const volatile _Part *)__p)[__i];
  return __builtin_bit_cast(_T, __parts);
}

#define __VOLUTE_SPACE(name, Name, test, number)                                                                       \
  __VOLUTE_DEVICE unsigned __is##Name(const void *__p) { return __nvvm_isspacep_##test(__p); }                         \
  __VOLUTE_DEVICE size_t __cvta_generic_to_##name(const void *__p) {                                                   \
    return (size_t)(const void __attribute__((address_space(number))) *)__p;                                           \
  }                                                                                                                    \
  __VOLUTE_DEVICE void *__cvta_##name##_to_generic(size_t __address) {                                                 \
    return (void *)(void __attribute__((address_space(number))) *)__address;                                           \
  }
__VOLUTE_SPACE(global, Global, global, 1) __VOLUTE_SPACE(shared, Shared, shared, 3)
__VOLUTE_SPACE(constant, Constant, const, 4) __VOLUTE_SPACE(local, Local, local, 5)
