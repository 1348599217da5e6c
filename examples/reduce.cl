// Sums each work-group's part of `values`, through local memory that is sized at launch.
kernel void reduce(global const float *values, global float *sums, local float *partial) {
  uint lane = get_local_id(0);
  partial[lane] = values[get_global_id(0)];
  for (uint reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < reach) partial[lane] += partial[lane + reach];
  }
  if (lane == 0) sums[get_group_id(0)] = partial[0];
}
