// Powers modulo a 32-bit number, whose products really need 64 bits.
kernel void modular_power(global const uint *bases, global uint *output, uint exponent, uint modulus) {
  ulong base = bases[get_global_id(0)] % modulus, result = 1;
  for (; exponent > 0; exponent >>= 1) {
    if (exponent & 1) result = result * base % modulus;
    base = base * base % modulus;
  }
  output[get_global_id(0)] = result;
}
