// An exclusive prefix sum: scan blocks of 1024, scan their totals, then add those back.
#define GROUP 256

kernel void scan_blocks(global const uint4 *in, global uint4 *out, global uint *totals, uint n) {
  local uint sums[2 * GROUP];
  uint i = get_global_id(0), lane = get_local_id(0);
  uint4 v = i < n ? in[i] : (uint4)(0);
  uint own = v.x + v.y + v.z + v.w;
  sums[lane] = 0;
  sums[GROUP + lane] = own;
  for (uint offset = 1; offset < GROUP; offset *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = sums[GROUP + lane] + sums[GROUP + lane - offset];
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[GROUP + lane] = sum;
  }
  uint before = sums[GROUP + lane] - own;
  if (i < n) out[i] = before + (uint4)(0, v.x, v.x + v.y, v.x + v.y + v.z);
  if (lane == GROUP - 1) totals[get_group_id(0)] = before + own;
}

kernel void add_totals(global uint4 *data, global const uint *totals, uint n) {
  uint i = get_global_id(0);
  if (i < n) data[i] += totals[get_group_id(0)];
}
