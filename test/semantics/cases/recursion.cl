// expect: 55 9 1 8128 1 2 3 4 5 6 7 8 15
// Two calls in one function, a call as an argument, mutual recursion, the full depth, a loop, and an array in each frame.
uint fibonacci(uint n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
uint ackermann(uint m, uint n) { return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1)); }
bool is_odd(uint n, float *steps);
__attribute__((noinline)) int is_even(uint n, float *steps) { int even = n == 0 || is_odd(n - 1, steps); ++*steps; return even; }
__attribute__((noinline)) bool is_odd(uint n, float *steps) { return n != 0 && is_even(n - 1, steps) > 0; }
__attribute__((optnone)) uint triangle(uint n) { return n == 0 ? 0 : n + triangle(n - 1); }
void sort(global uint *keys, int low, int high) {
  while (low < high) {
    int below = low;
    for (int i = low; i <= high; i++) {
      if (keys[i] > keys[high]) continue;
      uint key = keys[i];
      keys[i] = keys[below];
      keys[below++] = key;
    }
    sort(keys, low, below - 2);
    low = below;
  }
}
uint chain(const uint *outer, uint n) {
  uint own[4] = {outer[n & 3] + n, outer[0] + n, outer[1] + n, outer[2] + n};
  return n == 0 ? own[0] : chain(own, n - 1) + own[n & 3] - own[0];
}
kernel void k(global uint *out, global const uint *in) {
  float steps = 0;
  uint zeros[4] = {0};
  out[0] = fibonacci(in[9]);
  out[1] = ackermann(in[1], in[2]);
  out[2] = is_even(in[9], &steps) && steps == 6;
  out[3] = triangle(126 + in[0]);
  for (int i = 0; i < 8; i++) out[4 + i] = in[5 * i % 8];
  sort(out + 4, 0, in[6]);
  out[12] = chain(zeros, in[4]);
}
