// A running sum: of 64 ones it should make 1, 2, 3 … 64. A GPU may get that
// right, and still the kernel has a race. Press Run, and the emulator shows
// where. One more line mends it.
__global__ void runningSum(int *values) {
  __shared__ int sums[64];
  int t = threadIdx.x;
  sums[t] = values[t];
  __syncthreads();

  for (int reach = 1; reach < 64; reach *= 2) {
    int before = t >= reach ? sums[t - reach] : 0;
    sums[t] += before;
    __syncthreads();
  }
  values[t] = sums[t];
}
