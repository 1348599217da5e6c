// C = A * B for square row-major matrices. A group makes a 64x64 tile, and a work-item 4x4 of that.
#define TILE 64
#define DEPTH 16
#define WORK 4

__attribute__((reqd_work_group_size(16, 16, 1)))
kernel void sgemm(int n, global const float *restrict a, global const float *restrict b, global float *restrict c) {
  local float as[DEPTH][TILE + 4];
  local float bs[DEPTH][TILE];
  int tx = get_local_id(0), ty = get_local_id(1);
  int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
  float sum[WORK][WORK] = {{0.0f}};

  for (int start = 0; start < n; start += DEPTH) {
    for (int i = 0; i < WORK; i++) {
      as[tx][ty + 16 * i] = a[(top + ty + 16 * i) * n + start + tx];
      bs[ty][tx + 16 * i] = b[(start + ty) * n + left + tx + 16 * i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < DEPTH; k++)
      for (int i = 0; i < WORK; i++)
        for (int j = 0; j < WORK; j++) sum[i][j] += as[k][ty * WORK + i] * bs[k][tx * WORK + j];
    barrier(CLK_LOCAL_MEM_FENCE);
  }

  for (int i = 0; i < WORK; i++)
    for (int j = 0; j < WORK; j++) c[(top + ty * WORK + i) * n + left + tx * WORK + j] = sum[i][j];
}
