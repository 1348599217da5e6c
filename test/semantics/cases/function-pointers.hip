// expect: 7 12 1 0 12
// flags: -O0
#define DEVICE __attribute__((device))
typedef unsigned (*Operation)(unsigned, unsigned);
DEVICE unsigned add(unsigned a, unsigned b) { return a + b; }
DEVICE unsigned multiply(unsigned a, unsigned b) { return a * b; }
DEVICE Operation operations[] = {add, multiply, nullptr};
DEVICE unsigned fold(Operation operation, const unsigned *terms) { return operation(terms[2], terms[3]); }
extern "C" __attribute__((global)) void k(unsigned *out, const unsigned *in) {
  out[0] = fold(add, in);
  out[1] = fold(operations[in[0]], in);
  out[2] = operations[in[0]] == multiply;
  out[3] = operations[in[1]] != nullptr;
  Operation lambda = [](unsigned a, unsigned b) { return 4 * a + b - b; };
  out[4] = fold(lambda, in);
}
