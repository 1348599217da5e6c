// Reverses each block's slice of `data` through shared memory. It declares what it uses, so a bare clang compiles it too.
#include <__clang_cuda_builtin_vars.h>

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))

extern "C" __device__ float __nv_sqrtf(float);

extern "C" __global__ void reverse_roots(float *data) {
  __shared__ float tile[256];
  unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = __nv_sqrtf(data[index]);
  __syncthreads();
  data[index] = tile[blockDim.x - 1 - threadIdx.x];
}
