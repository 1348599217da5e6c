// expect: 6 0 3 0 7 0 0 0
// work-items: 4
// not on: emulator, where a trap fails the launch
// Work-item 1 traps two calls deep, and work-item 3 in a function that never returns. The others go on.
__attribute__((noinline)) uint checked(uint x) { if (x == 2) __builtin_trap(); return x; }
__attribute__((noinline)) uint tripled(uint x) { return 3 * checked(x); }
__attribute__((noinline, noreturn)) void fail(void) { __builtin_trap(); }
__attribute__((noinline)) void require(bool holds) { if (!holds) fail(); }
kernel void k(global uint *out, global const uint *in) {
  size_t id = get_global_id(0);
  uint value = tripled(in[id]);
  require(id != 3);
  out[id] = id == 0 ? 2 * value : value / 3;
  if (id != 2) out[4 + id] = 7;
}
