// Products of square matrices in CUDA.
#include <mma.h>
using namespace nvcuda::wmma;

extern "C" __global__ void tiled(const float *a, const float *b, float *c, int n) {
  __shared__ float left[16][16], right[16][16];
  int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

// Each warp makes 32 by 32 of the result.
extern "C" __global__ void tensor_cores(const half *a, const half *b, float *c, int n) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 32, column = blockIdx.y * 32;
  fragment<matrix_a, 16, 16, 16, half, row_major> left[2];
  fragment<matrix_b, 16, 16, 16, half, col_major> right[2];
  fragment<accumulator, 16, 16, 16, float> sums[4];
  for (int i = 0; i < 4; i++) fill_fragment(sums[i], 0.f);
  for (int k = 0; k < n; k += 16) {
    for (int i = 0; i < 2; i++) {
      load_matrix_sync(left[i], a + (row + 16 * i) * n + k, n);
      load_matrix_sync(right[i], b + (column + 16 * i) * n + k, n);
    }
    for (int i = 0; i < 4; i++) mma_sync(sums[i], left[i / 2], right[i % 2], sums[i]);
  }
  for (int i = 0; i < 4; i++) store_matrix_sync(c + (row + i / 2 * 16) * n + column + i % 2 * 16, sums[i], n, mem_row_major);
}
