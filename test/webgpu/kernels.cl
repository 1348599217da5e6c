kernel void shift(global float *to, global const float *from) {
  to[0] = from[1];
  to[2] = from[0] + 1;
}

kernel void mixed_views(global float4 *vectors, global uint *words, global int *counter) {
  vectors[0] = (float4)(1, 2, 3, 4);
  words[4] = words[1];
  atomic_add(counter + 5, as_int(vectors[1].x) >> 23);
}

kernel void many(global int *a, global int *b, global int *c, global int *d, global int *e, global int *f,
                 global int *g, global int *h, global int *i, global int *j, global int *k, global int *l) {
  *l = *a + *b + *c + *d + *e + *f + *g + *h + *i + *j + *k;
  *k = *a * 100;
  *b = *k + 1;
}

kernel void place(global uint *out) {
  if (get_global_id(0) + 1 == get_global_size(0)) out[0] = get_group_id(0), out[1] = get_num_groups(0);
  atomic_inc(out + 2);
}

kernel void rotate_group(global int *data, local int *tile) {
  size_t i = get_local_id(0);
  tile[i] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[i] = tile[(i + 1) % get_local_size(0)];
}

kernel void filter(global int *fn, int let, int größe, int __min) {
  int loop = let * größe;
  for (int select = 0; select < let; select++) loop += fn[select] ^ __min;
  fn[0] = loop;
}

kernel void invert(read_only image2d_t in, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, 1 - read_imagef(in, at));
}

kernel void layers(read_only image1d_array_t in, write_only image3d_t out) {
  int x = get_global_id(0), layer = get_global_id(1);
  write_imagei(out, (int4)(x, 0, layer, 0), -read_imagei(in, (int2)(x, layer)) * (int)get_image_array_size(in));
}

global int calls;

kernel void greet(int n) { printf("%s %d\n", "call", n + calls++); }

kernel void scans(global int *out) {
  int i = get_sub_group_local_id(), value = (i * 5) % 7 - 3;
  out[i] = sub_group_scan_inclusive_min(value);
  out[4 + i] = sub_group_scan_exclusive_add(value);
  out[8 + i] = sub_group_broadcast(value, 2) + sub_group_reduce_max(value);
}
