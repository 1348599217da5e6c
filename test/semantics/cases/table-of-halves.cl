// expect: 32768 31744 15872 64512
// A small table of halves, with values that WGSL has no literal for.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
constant half scalars[3] = {1.5, -0.0, INFINITY};
constant half2 pairs[2] = {(half2)(0, 1), (half2)(1.5, -INFINITY)};
kernel void k(global uint *out, global const uint *in) {
  out[0] = as_ushort((half)(scalars[in[0]] * (half)in[0]));
  out[1] = as_ushort((half)(scalars[in[1]] * (half)in[0]));
  ushort2 pair = as_ushort2(pairs[in[0]] * (half)in[0]);
  out[2] = pair.x;
  out[3] = pair.y;
}
