// expect: 2991377613 1045221376 33554436 1060320051 15361 15361
// The errors of 0.7 as a float and of 700.7 as a half, 2^25 + 3 through a float, 0.7 rounded down, and 1 + 2^-11 + 2^-40.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global uint *out, global const uint *in) {
  double x = 0.7 * in[0];
  float y = 700.7f * in[0];
  out[0] = as_uint((float)((double)(float)x - x));
  out[1] = as_uint(y - (float)(half)y);
  out[2] = (int)(float)(int)(33554432 + in[2]);
  out[3] = as_uint(convert_float_rtn(fabs(x)));
  double beyondTie = in[0] * (1 + 0x1p-11 + 0x1p-40);
  out[4] = as_ushort((half)beyondTie);
  out[5] = as_ushort2(convert_half2((double2)(0, beyondTie))).y;
}
