#version 450
// Shared memory, atomics, an array of buffers, and globals that functions use.
layout(local_size_x = 2, local_size_x_id = 3, local_size_y = 2) in;
const uint WIDTH = gl_WorkGroupSize.x;
layout(binding = 0) coherent buffer Out { uint total; uint highest; float values[]; };
layout(binding = 1) readonly buffer In { float given[]; } tables[2];
shared float tile[2][WIDTH];
float bias = 0.5;
const float WEIGHTS[3] = float[](1, 10, 100);
float fetch(uint index) {
  bias += 1;
  return tables[gl_WorkGroupID.x & 1].given[index] * WEIGHTS[index % 3] + bias;
}
void main() {
  uvec3 id = gl_LocalInvocationID;
  tile[id.y][id.x] = fetch(id.x) + fetch(gl_LocalInvocationIndex + gl_NumWorkGroups.x);
  memoryBarrier();
  barrier();
  values[2 * gl_GlobalInvocationID.x + id.y] = tile[1 - id.y][gl_WorkGroupSize.x - 1 - id.x];
  atomicAdd(total, 1);
  atomicMax(highest, gl_GlobalInvocationID[id.y]);
}
