// HIP, as on NVIDIA's GPUs: CUDA's device functions with warps of 32, and what HIP adds to them.
#pragma once

#define __HIPCC__ 1
#define __HIP_DEVICE_COMPILE__ 1
#define __HIP_PLATFORM_NVIDIA__ 1
#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 0
#define HIP_VERSION 60000000

#pragma push_macro("_")
#define _(name) hip##name
#define _Attribute(name) hipDeviceAttribute##name
#define _Make(name) make_hip##name
#include "../volute/host-api.h"
#undef _
#pragma pop_macro("_")

typedef hipDeviceProp hipDeviceProp_t;
typedef hipDeviceAttr hipDeviceAttribute_t;
typedef hipPointerAttributes hipPointerAttribute_t;
typedef void *hipDeviceptr_t;
enum { hipHostMallocDefault, hipHostMallocPortable, hipHostMallocMapped, hipHostMallocWriteCombined = 4, hipHostMallocCoherent };
hipError_t hipInit(...), hipHostMalloc(...), hipHostFree(...), hipMemcpyHtoD(...), hipMemcpyDtoH(...), hipMemcpyDtoD(...),
  hipMemcpyWithStream(...);

#define hipStreamDefault 0
#define HIP_SYMBOL(name) name
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(T, name) extern __shared__ T name[];
#define hipLaunchKernelGGL(kernel, grid, block, bytes, stream, ...) kernel<<<(grid), (block), (bytes), (stream)>>>(__VA_ARGS__)

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

// Warp functions without a mask are for the lanes that are active.
#define __VOLUTE_UNMASKED(name)                                                                                        \
  template <class _T> __VOLUTE_DEVICE auto name(__VOLUTE_UNSET _T __x, int __lane, int __width = warpSize) -> decltype(name##_sync(0, __x, 0)) { \
    return name##_sync(__activemask(), __x, __lane, __width);                                                          \
  }
__VOLUTE_UNMASKED(__shfl) __VOLUTE_UNMASKED(__shfl_up) __VOLUTE_UNMASKED(__shfl_down) __VOLUTE_UNMASKED(__shfl_xor)
__VOLUTE_DEVICE int __all(int __predicate) { return __all_sync(__activemask(), __predicate); }
__VOLUTE_DEVICE int __any(int __predicate) { return __any_sync(__activemask(), __predicate); }
__VOLUTE_DEVICE unsigned long long __ballot(int __predicate) { return __ballot_sync(__activemask(), __predicate); }
template <class _T> __VOLUTE_DEVICE unsigned long long __match_any(_T __x) { return __match_any_sync(__activemask(), __x); }
__VOLUTE_DEVICE unsigned __lane_id() { return __nvvm_read_ptx_sreg_laneid(); }
__VOLUTE_DEVICE long long wall_clock64() { return clock64(); }
__VOLUTE_DEVICE void abort() { __trap(); }

// Templates, so that a program's own versions win.
#define __VOLUTE_FLOAT_EXTREME(name, op, T, Bits)                                                                      \
  template <class = void> __VOLUTE_DEVICE T name(T *__p, T __x) {                                                      \
    Bits __old = __atomic_load_n((Bits *)__p, __ATOMIC_RELAXED);                                                       \
    while (__x op __builtin_bit_cast(T, __old) &&                                                                      \
           !__atomic_compare_exchange_n((Bits *)__p, &__old, __builtin_bit_cast(Bits, __x), false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {} \
    return __builtin_bit_cast(T, __old);                                                                               \
  }
#define __VOLUTE_FLOAT_ATOMICS(T, Bits)                                                                                \
  __VOLUTE_FLOAT_EXTREME(atomicMin, <, T, Bits) __VOLUTE_FLOAT_EXTREME(atomicMax, >, T, Bits)                          \
  template <class = void> __VOLUTE_DEVICE T atomicSub(T *__p, T __x) { return atomicAdd(__p, -__x); }                  \
  __VOLUTE_DEVICE T unsafeAtomicAdd(T *__p, T __x) { return atomicAdd(__p, __x); }                                     \
  __VOLUTE_DEVICE T safeAtomicAdd(T *__p, T __x) { return atomicAdd(__p, __x); }
__VOLUTE_FLOAT_ATOMICS(float, unsigned) __VOLUTE_FLOAT_ATOMICS(double, unsigned long long)

// HIP's vectors have arithmetic, lane by lane.
namespace __volute {
template <class _V> struct vector {};
#define __VOLUTE_IS_VECTOR(name) template <> struct vector<name> { typedef name type; typedef decltype(name::x) lane; };
#define __VOLUTE_ARE_VECTORS(name) __VOLUTE_IS_VECTOR(name##1) __VOLUTE_IS_VECTOR(name##2) __VOLUTE_IS_VECTOR(name##3) __VOLUTE_IS_VECTOR(name##4)
__VOLUTE_ARE_VECTORS(char) __VOLUTE_ARE_VECTORS(uchar) __VOLUTE_ARE_VECTORS(short) __VOLUTE_ARE_VECTORS(ushort)
__VOLUTE_ARE_VECTORS(int) __VOLUTE_ARE_VECTORS(uint) __VOLUTE_ARE_VECTORS(long) __VOLUTE_ARE_VECTORS(ulong)
__VOLUTE_ARE_VECTORS(longlong) __VOLUTE_ARE_VECTORS(ulonglong) __VOLUTE_ARE_VECTORS(float) __VOLUTE_ARE_VECTORS(double)
} // namespace __volute

#define __VOLUTE_VECTOR template <class _V, class _L = typename __volute::vector<_V>::lane> __VOLUTE_BOTH
#define __VOLUTE_EACH_LANE(...) _Pragma("unroll") for (unsigned __i = 0; __i < sizeof(_V) / sizeof(_L); __i++) __VA_ARGS__;
#define __VOLUTE_LANE(v) ((_L *)&v)[__i]
#define __VOLUTE_VECTOR_OPERATOR(op)                                                                                   \
  __VOLUTE_VECTOR _V operator op(_V __a, _V __b) { __VOLUTE_EACH_LANE(__VOLUTE_LANE(__a) op##= __VOLUTE_LANE(__b)) return __a; } \
  __VOLUTE_VECTOR _V operator op(_V __a, __volute::exactly<_L> __b) { __VOLUTE_EACH_LANE(__VOLUTE_LANE(__a) op##= __b) return __a; } \
  __VOLUTE_VECTOR _V operator op(__volute::exactly<_L> __a, _V __b) { __VOLUTE_EACH_LANE(__VOLUTE_LANE(__b) = __a op __VOLUTE_LANE(__b)) return __b; } \
  __VOLUTE_VECTOR _V &operator op##=(_V &__a, _V __b) { return __a = __a op __b; }                                     \
  __VOLUTE_VECTOR _V &operator op##=(_V &__a, __volute::exactly<_L> __b) { return __a = __a op __b; }
__VOLUTE_VECTOR_OPERATOR(+) __VOLUTE_VECTOR_OPERATOR(-) __VOLUTE_VECTOR_OPERATOR(*) __VOLUTE_VECTOR_OPERATOR(/)
__VOLUTE_VECTOR_OPERATOR(%) __VOLUTE_VECTOR_OPERATOR(&) __VOLUTE_VECTOR_OPERATOR(|) __VOLUTE_VECTOR_OPERATOR(^)
__VOLUTE_VECTOR_OPERATOR(<<) __VOLUTE_VECTOR_OPERATOR(>>)
__VOLUTE_VECTOR _V operator-(_V __a) { __VOLUTE_EACH_LANE(__VOLUTE_LANE(__a) = -__VOLUTE_LANE(__a)) return __a; }
__VOLUTE_VECTOR bool operator==(_V __a, _V __b) { __VOLUTE_EACH_LANE(if (__VOLUTE_LANE(__a) != __VOLUTE_LANE(__b)) return false) return true; }
__VOLUTE_VECTOR bool operator!=(_V __a, _V __b) { return !(__a == __b); }
