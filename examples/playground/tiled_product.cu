// c = a × b, for square matrices. A block loads one tile of each into shared
// memory, so that it reads every element once and uses it 16 times.
constexpr int TILE = 16;

__global__ void product(const float *a, const float *b, float *c, int n) {
  __shared__ float tileA[TILE][TILE], tileB[TILE][TILE];
  int x = threadIdx.x, column = blockIdx.x * TILE + x;
  int y = threadIdx.y, row = blockIdx.y * TILE + y;

  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    tileA[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    tileB[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += tileA[y][k] * tileB[k][x];
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

void multiply(const float *a, const float *b, float *c) {
  const int n = 128, blocks = (n + TILE - 1) / TILE;
  product<<<dim3(blocks, blocks), dim3(TILE, TILE)>>>(a, b, c, n);
}
