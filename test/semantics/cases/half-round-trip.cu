// expect: 2048 2052 4096 1 8
// A float that goes through a half loses its low bits, also across a call. A byte's top bit counts once.
#include <cuda_fp16.h>

__device__ __noinline__ float widen(__half h) { return __half2float(h); }

extern "C" __global__ void k(unsigned *out, const unsigned *in) {
  out[0] = __half2float(__float2half(2048.0f + in[0]));
  out[1] = widen(__float2half(2048.0f + in[2]));
  out[2] = __half22float2(__floats2half2_rn(in[0], 4095.0f + in[1])).y;
  out[3] = __builtin_popcountg((unsigned char)(in[0] << 7));
  out[4] = __builtin_popcountg((unsigned char)-in[0]);
}
