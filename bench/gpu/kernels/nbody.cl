// The acceleration of each body by all the others; `w` is the mass.
kernel void nbody(global const float4 *bodies, global float4 *accelerations, int n, float softening, local float4 *tile) {
  int lane = get_local_id(0), size = get_local_size(0);
  float4 own = bodies[get_global_id(0)];
  float3 sum = 0.0f;
  for (int start = 0; start < n; start += size) {
    tile[lane] = bodies[start + lane];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < size; j++) {
      float4 other = tile[j];
      float3 d = other.xyz - own.xyz;
      float inverse = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + softening);
      sum += d * (other.w * inverse * inverse * inverse);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  accelerations[get_global_id(0)] = (float4)(sum, 0.0f);
}
