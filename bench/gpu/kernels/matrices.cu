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

// Four warps make 64 by 64 of the result, from tiles in shared memory that are copied 16 bytes at a time.
extern "C" __global__ void staged_tensor_cores(const half *__restrict__ a, const half *__restrict__ b, float *c, int n) {
  constexpr int DEPTH = 64, PITCH = DEPTH + 8;
  __shared__ __align__(32) half tileA[64 * PITCH], tileB[64 * PITCH];
  int warp = threadIdx.x / 32, row = warp / 2 * 32, column = warp % 2 * 32;
  a += blockIdx.x * 64 * n, b += blockIdx.y * 64 * n;
  fragment<accumulator, 16, 16, 16, float> sums[2][2];
  for (int i = 0; i < 4; i++) fill_fragment(sums[i / 2][i % 2], 0.f);
  for (int start = 0; start < n; start += DEPTH) {
    for (int part = 0; part < 4; part++) {
      int line = part * 16 + threadIdx.x / 8, k = threadIdx.x % 8 * 8;
      *(int4 *)&tileA[line * PITCH + k] = *(const int4 *)&a[line * n + start + k];
      *(int4 *)&tileB[line * PITCH + k] = *(const int4 *)&b[line * n + start + k];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < DEPTH; k += 16) {
      fragment<matrix_a, 16, 16, 16, half, row_major> left[2];
      fragment<matrix_b, 16, 16, 16, half, col_major> right[2];
      for (int i = 0; i < 2; i++) {
        load_matrix_sync(left[i], &tileA[(row + 16 * i) * PITCH + k], PITCH);
        load_matrix_sync(right[i], &tileB[(column + 16 * i) * PITCH + k], PITCH);
      }
      for (int i = 0; i < 4; i++) mma_sync(sums[i / 2][i % 2], left[i / 2], right[i % 2], sums[i / 2][i % 2]);
    }
    __syncthreads();
  }
  c += (blockIdx.x * 64 + row) * n + blockIdx.y * 64 + column;
  for (int i = 0; i < 4; i++) store_matrix_sync(c + i / 2 * 16 * n + i % 2 * 16, sums[i / 2][i % 2], n, mem_row_major);
}
