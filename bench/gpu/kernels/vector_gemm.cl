// C = transpose(A) B, as BLAS libraries write it: tiles of float4 in local memory, and 8 by 8 sums for a work-item.
#define DEPTH 16

kernel __attribute__((reqd_work_group_size(16, 16, 1)))
void vector_gemm(global const float4 *restrict a, global const float4 *restrict b, global float4 *c, int n) {
  local float4 tileA[DEPTH * 32], tileB[DEPTH * 32];
  int x = get_local_id(0), y = get_local_id(1), item = y * 16 + x;
  float4 sums[8][2];
  for (int i = 0; i < 8; i++) sums[i][0] = sums[i][1] = 0;
  for (int start = 0; start < n; start += DEPTH) {
    for (int part = 0; part < 2; part++) {
      int at = part * 256 + item, from = (start + at / 32) * (n / 4) + at % 32;
      tileA[at] = a[from + get_group_id(1) * 32];
      tileB[at] = b[from + get_group_id(0) * 32];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < DEPTH; k++) {
      for (int upper = 0; upper < 2; upper++) {
        float4 left = tileA[k * 32 + upper * 16 + y];
        for (int j = 0; j < 2; j++) {
          float4 right = tileB[k * 32 + j * 16 + x];
          sums[4 * upper][j] += left.x * right;
          sums[4 * upper + 1][j] += left.y * right;
          sums[4 * upper + 2][j] += left.z * right;
          sums[4 * upper + 3][j] += left.w * right;
        }
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < 8; i++) {
    int row = get_group_id(1) * 128 + i / 4 * 64 + y * 4 + i % 4;
    for (int j = 0; j < 2; j++) c[row * (n / 4) + get_group_id(0) * 32 + j * 16 + x] = sums[i][j];
  }
}
