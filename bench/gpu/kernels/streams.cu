// CUDA kernels in which each thread works alone.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define KERNEL extern "C" __global__ void
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL triad(const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c, float scale, int n) {
  for (int i = THREAD; i < n; i += gridDim.x * blockDim.x) c[i] = a[i] + scale * b[i];
}

KERNEL gelu(const float *in, float *out) {
  float x = in[THREAD];
  out[THREAD] = 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
}

KERNEL half_pairs(const float2 *in, float2 *out, int steps) {
  __half2 x = __float22half2_rn(in[THREAD]), sum = x, factor = __float2half2_rn(0.5f);
  for (int i = 0; i < steps; i++) sum = __hfma2(sum, factor, x);
  out[THREAD] = __half22float2(sum);
}

KERNEL __launch_bounds__(256) gravity(const float4 *__restrict__ bodies, float *out, int n) {
  __shared__ float4 tile[256];
  float4 own = bodies[THREAD];
  float x = 0, y = 0, z = 0;
  for (int start = 0; start < n; start += 256) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 256; j++) {
      float dx = tile[j].x - own.x, dy = tile[j].y - own.y, dz = tile[j].z - own.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f), pull = tile[j].w * inverse * inverse * inverse;
      x += dx * pull, y += dy * pull, z += dz * pull;
    }
    __syncthreads();
  }
  out[THREAD] = sqrtf(x * x + y * y + z * z);
}

KERNEL heat(const float *__restrict__ in, float *__restrict__ out, int width, int height) {
  int x = THREAD % width, y = THREAD / width;
  auto at = [&](int i, int j) { return in[min(max(j, 0), height - 1) * width + min(max(i, 0), width - 1)]; };
  out[THREAD] = 0.6f * at(x, y) + 0.1f * (at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1));
}

KERNEL rotary(const float *in, float *out, int size) {
  size_t i = THREAD;
  float sine, cosine;
  sincosf(i / size % 64 * expf(-9.21034f * (i % size) / size), &sine, &cosine);
  float a = in[2 * i], b = in[2 * i + 1];
  out[2 * i] = a * cosine - b * sine;
  out[2 * i + 1] = a * sine + b * cosine;
}

// A bias and a SiLU on pairs of bfloats.
KERNEL bfloat_silu(const __nv_bfloat162 *in, __nv_bfloat162 *out, float bias) {
  float2 x = __bfloat1622float2(__hadd2(in[THREAD], __float2bfloat162_rn(bias)));
  out[THREAD] = __floats2bfloat162_rn(x.x / (1 + expf(-x.x)), x.y / (1 + expf(-x.y)));
}

// Counts the lengths of the Collatz sequences of a block's numbers, in 256 bins.
KERNEL collatz(const unsigned *in, unsigned *out) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  int steps = 0;
  for (unsigned long long x = in[THREAD] | 1; x != 1; steps++) x = x % 2 ? 3 * x + 1 : x / 2;
  atomicAdd(&bins[min(steps / 4, 255)], 1);
  __syncthreads();
  out[THREAD] = bins[threadIdx.x];
}
