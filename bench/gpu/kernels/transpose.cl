#define TILE 32
#define ROWS 8

kernel void transpose(global const float *in, global float *out, int width, int height) {
  local float tile[TILE][TILE + 1];
  int tx = get_local_id(0), ty = get_local_id(1);
  int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
  for (int row = 0; row < TILE; row += ROWS) tile[ty + row][tx] = in[(top + ty + row) * width + left + tx];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int row = 0; row < TILE; row += ROWS) out[(left + ty + row) * height + top + tx] = tile[tx][ty + row];
}
