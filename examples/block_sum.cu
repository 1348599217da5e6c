// Adds up an array: in each warp by shuffles, then in each block through shared memory, then with an atomic.
template <class T> __device__ T warpSum(T value) {
  for (int step = warpSize / 2; step > 0; step /= 2) value += __shfl_down_sync(~0u, value, step);
  return value;
}

template <class T, unsigned THREADS> __global__ void blockSum(const T *values, T *total, unsigned count) {
  __shared__ T partial[THREADS / 32];
  T sum = 0;
  for (unsigned index = blockIdx.x * THREADS + threadIdx.x; index < count; index += gridDim.x * THREADS) sum += values[index];
  sum = warpSum(sum);
  if (threadIdx.x % warpSize == 0) partial[threadIdx.x / warpSize] = sum;
  __syncthreads();
  if (threadIdx.x >= warpSize) return;
  sum = warpSum(threadIdx.x < THREADS / 32 ? partial[threadIdx.x] : 0);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

template __global__ void blockSum<float, 256>(const float *, float *, unsigned);
