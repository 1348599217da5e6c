// expect: 10 10 10 10
// work-items: 4
__attribute__((optnone)) uint reduce(local uint *sums, uint count) {
  barrier(CLK_LOCAL_MEM_FENCE);
  if (count == 1) return sums[0];
  if (get_local_id(0) < count / 2) sums[get_local_id(0)] += sums[get_local_id(0) + count / 2];
  return reduce(sums, count / 2);
}
kernel void k(global uint *out, global const uint *in) {
  local uint sums[4];
  sums[get_local_id(0)] = in[get_local_id(0)];
  out[get_local_id(0)] = reduce(sums, in[3]);
}
