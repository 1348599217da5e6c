// expect: 1 1 1 1 1
// CUDA bounds the errors of its intrinsics, where OpenCL's native functions have no bound.
__device__ bool near(float value, float exact) { return fabsf(value - exact) <= 0x1p-20f * exact; }
extern "C" __global__ void k(unsigned *out, const unsigned *in) {
  float x = 2.5f * in[0], y = 0.5f * in[4];
  out[0] = near(__fdividef(x, y), 1);
  out[1] = near(__expf(x), 12.18249396f);
  out[2] = near(__logf(x), 0.91629073f);
  out[3] = near(__sinf(x), 0.59847214f);
  out[4] = near(__powf(x, y), 9.88211769f);
}
