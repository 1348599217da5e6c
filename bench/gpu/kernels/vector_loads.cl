// Sixteen floats for each work-item, through pointers that promise only a float's alignment.
kernel void vector_loads(global const float *a, global const float *b, global float *output) {
  size_t first = 4 * get_global_id(0);
  for (int i = 0; i < 4; i++) vstore4(vload4(first + i, a) * vload4(first + i, b) + 1, first + i, output);
}
