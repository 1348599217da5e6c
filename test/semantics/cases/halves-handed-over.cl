// expect: 6 9 12 15 8
// work-items: 5
// Halves in local memory that is volatile, or in a kernel with a fence.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global uint *out, global const uint *in) {
  local half scalars[5];
  local volatile half2 pairs[5];
  int id = get_local_id(0);
  scalars[id] = in[id];
  pairs[id] = (half2)(in[id], 2 * in[id]);
  mem_fence(CLK_LOCAL_MEM_FENCE);
  barrier(CLK_LOCAL_MEM_FENCE);
  half2 next = pairs[(id + 1) % 5];
  out[id] = next.y + (id < 4 ? scalars[id + 1] : scalars[id] + next.x);
}
