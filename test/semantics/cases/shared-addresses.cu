// expect: 13 12 11 10
// work-items: 4
// A shared address is kept in 32 bits, and goes back to a pointer in another function.
__device__ __attribute__((noinline)) unsigned at(unsigned address) { return *(unsigned *)__cvta_shared_to_generic(address); }
extern "C" __global__ void k(unsigned *out, const unsigned *in) {
  __shared__ unsigned tile[4];
  tile[threadIdx.x] = in[9] + threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = at(unsigned(__cvta_generic_to_shared(tile)) + (3 - threadIdx.x) * in[3]);
}
