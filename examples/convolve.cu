// Filters a signal with weights that the host puts in constant memory, and samples a picture through a texture.
__constant__ float weights[3];
__device__ unsigned negatives;

__global__ void convolve(const float *signal, float *filtered, int count) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  float sum = 0;
  for (int tap = 0; tap < 3; tap++) sum += weights[tap] * signal[min(max(index + tap - 1, 0), count - 1)];
  filtered[index] = sum;
  if (sum < 0) atomicAdd(&negatives, 1);
}

__global__ void halve(cudaTextureObject_t picture, float *smaller) {
  int x = threadIdx.x, y = blockIdx.x;
  smaller[y * blockDim.x + x] = tex2D<float>(picture, 2 * x + 1, 2 * y + 1);
}
