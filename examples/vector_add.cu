// A whole CUDA program. Volute compiles its kernel, and leaves out the rest.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void vectorAdd(const float *a, const float *b, float *sum, int count) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) sum[index] = a[index] + b[index];
}

int main() {
  const int count = 1000;
  float *data;
  cudaMallocManaged(&data, 3 * count * sizeof(float));
  for (int index = 0; index < 2 * count; index++) data[index] = index;
  vectorAdd<<<(count + 255) / 256, 256>>>(data, data + count, data + 2 * count, count);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  printf("%g\n", data[2 * count]);
  cudaFree(data);
}
