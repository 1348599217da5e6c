// prints: 8128
// prints: the recursion of triangle is deeper than 128 calls
// not on: emulator, which has a call stack
__attribute__((optnone)) uint triangle(uint n) { return n == 0 ? 0 : n + triangle(n - 1); }
kernel void k(global uint *out, global const uint *in) {
  printf("%u\n", triangle(126 + in[0]));
  out[0] = 1 + triangle(127 + in[0]);
}
