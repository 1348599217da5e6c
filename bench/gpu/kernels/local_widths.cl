// Local memory that is written as floats and read as float4s.
kernel void local_widths(global const float *input, global float *output, int rounds) {
  local float tile[256] __attribute__((aligned(16)));
  float own = input[get_global_id(0)];
  for (int round = 0; round < rounds; round++) {
    tile[get_local_id(0)] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    float4 sum = 0;
    for (int i = 0; i < 64; i++) sum += own * ((local float4 *)tile)[i];
    own = 0.25f + (sum.x + sum.y + sum.z + sum.w) / 512;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  output[get_global_id(0)] = own;
}
