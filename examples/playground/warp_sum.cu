// Adds up 0, 1, 2 … 9999. The 32 threads of a warp pass their sums down
// from register to register, and the first adds the warp's to the total.
__global__ void warpSum(const int *values, int *total, int count) {
  int sum = 0;
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < count; i += gridDim.x * blockDim.x) sum += values[i];

  for (int reach = warpSize / 2; reach > 0; reach /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, reach);

  if (threadIdx.x % warpSize == 0) atomicAdd(total, sum);
}

int main() {
  const int count = 10000;
  int *values, *total;
  cudaMalloc(&values, count * sizeof(int));
  cudaMalloc(&total, sizeof(int));
  warpSum<<<8, 128>>>(values, total, count);
}
