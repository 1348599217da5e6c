#include <mma.h>
#define KERNEL extern "C" __global__ void

KERNEL contracted(float *p) {
  float product = p[1] * p[2];
  p[0] = p[3] - product;
}

KERNEL uncontracted(float *p) { p[0] = __fmul_rn(p[1], p[2]) + p[3]; }

KERNEL quotients(float *p) { p[threadIdx.x] /= p[blockDim.x + threadIdx.x]; }

KERNEL wave(float *p) { p[0] = sinf(p[1]) / p[2]; }

KERNEL pairs(__half2 *p) { p[0] = p[1] * p[2] + p[3]; }

KERNEL __launch_bounds__(64, 2) barriers(const int *__restrict__ in, int *out, int rounds) {
  __shared__ int tile[64];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  for (int round = 0; round < rounds; round++) {
    int other = out[63 - threadIdx.x] + tile[63 - threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = other;
    __syncthreads();
  }
}

using namespace nvcuda::wmma;

__device__ void multiply(const half *a, const half *b, float *c, int stride) {
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, row_major> right;
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 0.f);
  load_matrix_sync(left, a, stride);
  load_matrix_sync(right, b, stride);
  mma_sync(sums, left, right, sums);
  store_matrix_sync(c, sums, 16, mem_row_major);
}

KERNEL from_buffers(const half *a, const half *b, float *c, int stride) { multiply(a, b, c, stride); }

KERNEL from_tile(const half *a, float *c) {
  __shared__ __align__(32) half tile[256];
  *(int4 *)&tile[8 * threadIdx.x] = *(const int4 *)&a[8 * threadIdx.x];
  __syncthreads();
  multiply(tile, tile, c, 16);
}
