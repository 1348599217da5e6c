// expect: 16
// For NVIDIA, clang reads the arguments itself.
// flags: -Xclang -fcuda-allow-variadic-functions
#include <stdarg.h>
#define DEVICE __attribute__((device, noinline))
DEVICE unsigned total(unsigned count, ...) {
  va_list terms;
  va_start(terms, count);
  unsigned total = 0;
  while (count--) total += va_arg(terms, unsigned);
  total += va_arg(terms, double);
  return total + va_arg(terms, long long);
}
extern "C" __global__ void k(unsigned *out, const unsigned *in) { out[0] = total(in[2], in[0], in[1], in[2], 8.0, 2ll); }
