// CUDA kernels in which a warp works on a row.
#define KERNEL extern "C" __global__ void
#define ROW ((blockIdx.x * blockDim.x + threadIdx.x) / 32)
#define LANE (threadIdx.x % 32)

__device__ float warp_sum(float x) {
  for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(~0u, x, step);
  return x;
}

__device__ float warp_max(float x) {
  for (int step = 16; step > 0; step /= 2) x = fmaxf(x, __shfl_xor_sync(~0u, x, step));
  return x;
}

KERNEL softmax(const float *in, float *out, int width) {
  in += ROW * width, out += ROW * width;
  float most = -INFINITY, sum = 0;
  for (int i = LANE; i < width; i += 32) most = fmaxf(most, in[i]);
  most = warp_max(most);
  for (int i = LANE; i < width; i += 32) sum += expf(in[i] - most);
  sum = warp_sum(sum);
  for (int i = LANE; i < width; i += 32) out[i] = expf(in[i] - most) / sum;
}

KERNEL layer_norm(const float *__restrict__ in, float *__restrict__ out, int width) {
  in += ROW * width, out += ROW * width;
  float sum = 0, squares = 0;
  for (int i = LANE; i < width; i += 32) sum += in[i], squares += in[i] * in[i];
  float mean = warp_sum(sum) / width, scale = rsqrtf(warp_sum(squares) / width - mean * mean + 1e-5f);
  for (int i = LANE; i < width; i += 32) out[i] = (in[i] - mean) * scale;
}

KERNEL prefix_sums(const float *in, float *out, int width) {
  float before = 0;
  for (int i = LANE; i < width; i += 32) {
    float x = in[ROW * width + i];
    for (int step = 1; step < 32; step *= 2) {
      float lower = __shfl_up_sync(~0u, x, step);
      if (LANE >= step) x += lower;
    }
    out[ROW * width + i] = before + x;
    before += __shfl_sync(~0u, x, 31);
  }
}

// One query of 64 features for each warp, with a running softmax.
KERNEL attention(const float2 *queries, const float2 *keys, const float2 *values, float2 *out, int length) {
  float2 query = queries[ROW * 32 + LANE], sum = {0, 0};
  float most = -INFINITY, total = 0;
  for (int i = 0; i < length; i++) {
    float2 key = keys[i * 32 + LANE], value = values[i * 32 + LANE];
    float score = warp_sum(query.x * key.x + query.y * key.y) / 8, next = fmaxf(most, score);
    float fade = __expf(most - next), weight = __expf(score - next);
    sum = {sum.x * fade + weight * value.x, sum.y * fade + weight * value.y};
    total = total * fade + weight, most = next;
  }
  out[ROW * 32 + LANE] = {sum.x / total, sum.y / total};
}

// The sum of the squares of a block's share, by warps and then by the first warp.
KERNEL block_sum(const float *in, float *out, int count) {
  __shared__ float partials[32];
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) sum += in[i] * in[i];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (LANE == 0) partials[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  sum = warp_sum(threadIdx.x < blockDim.x / 32 ? partials[threadIdx.x] : 0);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}
