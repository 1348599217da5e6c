// expect: 40 1
#include <stdarg.h>
#define DEVICE __attribute__((device, noinline))
struct Padded { char small; double large; };
DEVICE unsigned sum(unsigned count, va_list terms) {
  unsigned total = 0;
  while (count--) total += va_arg(terms, unsigned);
  total += va_arg(terms, double);
  Padded padded = va_arg(terms, Padded);
  return total + padded.small + padded.large + *va_arg(terms, const unsigned *);
}
DEVICE unsigned total(unsigned count, ...) {
  va_list terms, again;
  va_start(terms, count);
  if (count == 0) return 1;
  va_copy(again, terms);
  return sum(count, terms) + va_arg(again, unsigned);
}
extern "C" __attribute__((global)) void k(unsigned *out, const unsigned *in) {
  out[0] = total(in[2], in[0], in[1], in[2], 4.0, Padded{5, 8}, in + 15);
  out[1] = total(in[0] - 1);
}
