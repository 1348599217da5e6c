// prints: green|  blu|kernel.cu|été
// prints: second 2
// prints: logged 3 times
// prints: €
__device__ const char *const colours[] = {"red", "green", "blue"};
__constant__ const char rows[2][12] = {"first %u\n", "second %u\n"};
__device__ __attribute__((noinline)) void report(const char *format, unsigned number, const char *unit) { printf(format, number, unit); }
extern "C" __global__ void k(unsigned *out, const unsigned *in) {
  printf("%s|%5.3s|%s|%s\n", colours[in[0]], colours[in[1]], &"src/kernel.cu"[in[3]], "été");
  printf(rows[in[0]], in[1]);
  report(in[0] ? "logged %u %s\n" : "lost %u\n", in[2], "times");
  printf("%c%c%c\n", 225 + in[0], 129 + in[0], 171 + in[0]);
}
