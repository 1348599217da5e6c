#define BINS 256

kernel void histogram(global const uchar4 *pixels, uint n, global uint *bins) {
  local uint counts[BINS];
  for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) {
    uchar4 pixel = pixels[i];
    atomic_inc(&counts[pixel.x]);
    atomic_inc(&counts[pixel.y]);
    atomic_inc(&counts[pixel.z]);
    atomic_inc(&counts[pixel.w]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = get_local_id(0); bin < BINS; bin += get_local_size(0)) atomic_add(&bins[bin], counts[bin]);
}
