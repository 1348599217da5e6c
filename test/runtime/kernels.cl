#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef struct { char tag; long big; float weights[3]; } Record;
typedef struct { int words[100]; } Large;

constant int PRIMES[] = {2, 3, 5, 7};
constant int *constant THIRD = &PRIMES[2];

kernel void saxpy(float a, global const float *x, global float *y) {
  size_t i = get_global_id(0);
  y[i] += a * x[i];
}

kernel void values(global double *out, char a, ushort b, int c, long d, double e, float3 f, uchar4 g, Record r) {
  out[0] = a, out[1] = b, out[2] = c, out[3] = d >> 8, out[4] = e, out[5] = f.z, out[6] = g.w;
  out[7] = r.tag, out[8] = r.big, out[9] = r.weights[2];
}

kernel void large(global int *out, Large given) { out[given.words[0]] = given.words[99]; }

kernel void ids(global int *out) {
  size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
  out[y * get_global_size(0) + x] = 1000 * get_work_dim() + 100 * get_local_size(0) + 10 * get_global_id(1) + get_global_id(0);
}

kernel void reverse(global int *data, local int *scratch) {
  size_t lane = get_local_id(0);
  scratch[lane] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = scratch[get_local_size(0) - 1 - lane];
}

__attribute__((reqd_work_group_size(4, 1, 1))) kernel void fixed(global int *out) { out[get_global_id(0)] = get_group_id(0); }

kernel void optional(global int *out, global const int *in) { out[0] = in ? 1 : -1; }

kernel void constants(global int *out, int i) { out[0] = PRIMES[i], out[1] = THIRD[i]; }

kernel void spin(global uint *out, uint rounds) {
  uint x = get_global_id(0);
  for (uint i = 0; i < rounds; i++) x = x * x + 12345u;
  out[get_global_id(0)] = x;
}

kernel void invert(read_only image2d_t in, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, 1.0f - read_imagef(in, at));
}

kernel void sample(read_only image2d_t in, sampler_t sampler, float2 at, global float *out) {
  out[0] = read_imagef(in, sampler, at).x;
}

kernel void every_image(read_only image1d_t a, read_only image1d_buffer_t b, read_only image1d_array_t c,
                        read_only image2d_array_t d, read_only image3d_t e, write_only image1d_buffer_t out) {
  write_imageui(out, 0, read_imageui(a, 1));
  write_imageui(out, 1, read_imageui(b, 2));
  write_imageui(out, 2, read_imageui(c, (int2)(1, 2)));
  write_imageui(out, 3, read_imageui(d, (int4)(0, 1, 1, 0)));
  write_imageui(out, 4, read_imageui(e, (int4)(1, 0, 1, 0)));
  write_imageui(out, 5, (uint4)(get_image_channel_data_type(e) == CLK_UNSIGNED_INT16));
}
