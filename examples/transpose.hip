// Transposes a square matrix through shared memory, a tile for each block.
#include <hip/hip_runtime.h>

constexpr int TILE = 8;

__global__ void transpose(const float *from, float *to, int size) {
  __shared__ float tile[TILE][TILE + 1];
  int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  if (x < size && y < size) tile[threadIdx.y][threadIdx.x] = from[y * size + x];
  __syncthreads();
  x = blockIdx.y * TILE + threadIdx.x;
  y = blockIdx.x * TILE + threadIdx.y;
  if (x < size && y < size) to[y * size + x] = tile[threadIdx.x][threadIdx.y];
}

int main() {
  const int size = 64;
  float *from, *to;
  hipMalloc(&from, size * size * sizeof(float));
  hipMalloc(&to, size * size * sizeof(float));
  hipLaunchKernelGGL(transpose, dim3(size / TILE, size / TILE), dim3(TILE, TILE), 0, hipStreamDefault, from, to, size);
  return hipDeviceSynchronize() == hipSuccess ? 0 : 1;
}
