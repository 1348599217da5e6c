// expect: 4 3 2 1
// work-items: 32
kernel void k(global uint *out, global const uint *in) {
  local float shared[32];
  uint id = get_local_id(0);
  shared[id] = -(float)(in[0] + id);
  barrier(CLK_LOCAL_MEM_FENCE);
  float negated = -shared[id ^ 1];
  barrier(CLK_LOCAL_MEM_FENCE);
  shared[id] = negated;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < 4) out[id] = shared[id ^ 2];
}
