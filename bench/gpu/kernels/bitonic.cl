// Sorts each run of 512 keys in local memory.
kernel void bitonic(global const uint *input, global uint *output) {
  local uint keys[512];
  uint id = get_local_id(0), first = 512 * get_group_id(0);
  keys[id] = input[first + id];
  keys[id + 256] = input[first + id + 256];
  for (uint size = 2; size <= 512; size *= 2) {
    for (uint stride = size / 2; stride > 0; stride /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint at = 2 * id - (id & (stride - 1)), a = keys[at], b = keys[at + stride];
      if ((a > b) == !(at & size)) keys[at] = b, keys[at + stride] = a;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  output[first + id] = keys[id];
  output[first + id + 256] = keys[id + 256];
}
