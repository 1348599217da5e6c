// Counts values by their last two bits, first in shared memory. It declares what it uses, with OpenCL's builtins, so
// a bare clang compiles it too.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))

__device__ unsigned long get_global_id(unsigned dimension);
__device__ unsigned long get_local_id(unsigned dimension);
__device__ void barrier(unsigned flags);

constexpr unsigned LOCAL_FENCE = 1;
constexpr unsigned BINS = 4;

extern "C" __global__ void histogram(const unsigned *values, unsigned *counts) {
  __shared__ unsigned partial[BINS];
  unsigned thread = get_local_id(0);
  if (thread < BINS) partial[thread] = 0;
  barrier(LOCAL_FENCE);
  __atomic_fetch_add(&partial[values[get_global_id(0)] % BINS], 1, __ATOMIC_RELAXED);
  barrier(LOCAL_FENCE);
  if (thread < BINS) __atomic_fetch_add(&counts[thread], partial[thread], __ATOMIC_RELAXED);
}
