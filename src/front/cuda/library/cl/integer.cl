// Integer instructions that need a loop.

#if WIDTH == 32
// PTX's `fns`: going up from `base`, or down for a negative n, the position of the nth bit that is set.
uint nth_set_bit(uint mask, uint base, int n) {
  if (n == 0) return base < 32 && mask >> base & 1 ? base : -1;
  int step = n > 0 ? 1 : -1;
  for (uint position = base; position < 32; position += step) {
    if (mask >> position & 1 && (n -= step) == 0) return position;
  }
  return -1;
}
#endif
