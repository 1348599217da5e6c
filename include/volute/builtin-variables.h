// `threadIdx` and its kin: empty objects whose members read a register.
#pragma once
// A file may include clang's own version of these.
#define __CUDA_BUILTIN_VARS_H

#define __VOLUTE_AXIS(axis, source)                                                                                    \
  __declspec(property(get = __##axis)) unsigned axis;                                                                  \
  static __VOLUTE_DEVICE unsigned __##axis() { return __nvvm_read_ptx_sreg_##source##_##axis(); }
#define __VOLUTE_VARIABLE(name, source)                                                                                \
  struct __##name##_t {                                                                                                \
    __VOLUTE_AXIS(x, source) __VOLUTE_AXIS(y, source) __VOLUTE_AXIS(z, source)                                         \
    __VOLUTE_DEVICE operator uint3() const { return {x, y, z}; }                                                       \
    __VOLUTE_DEVICE operator dim3() const { return dim3(x, y, z); }                                                    \
  };                                                                                                                   \
  static constexpr __##name##_t name{};

__VOLUTE_VARIABLE(threadIdx, tid) __VOLUTE_VARIABLE(blockIdx, ctaid)
__VOLUTE_VARIABLE(blockDim, ntid) __VOLUTE_VARIABLE(gridDim, nctaid)
static constexpr int warpSize = 32;
