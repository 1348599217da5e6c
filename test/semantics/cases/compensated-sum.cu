// expect: 16777232
// clang marks all of CUDA's arithmetic `contract`, which is no leave to reassociate.
extern "C" __global__ void k(unsigned *out, const unsigned *in) {
  float sum = 16777216.0f * in[0], lost = 0;
  for (unsigned i = 0; i < in[15]; i++) {
    float term = in[0] - lost, next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  out[0] = sum;
}
