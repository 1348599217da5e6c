kernel void add(global int *out, global const int *a, global const int *b) {
  size_t i = get_global_id(0);
  out[i] = a[i] + b[i];
}

kernel void ends(global int *first, global int *second) { first[0] = 100, second[0] = 200; }

kernel void through(global int *written, global int *read) {
  written[0] = 7;
  read[0] = read[2] + 1;
}

kernel void wide(global int4 *out) { out[0] = (int4)(1, 2, 3, 4); }

kernel void halve(global half *data) {
  size_t i = get_global_id(0);
  vstore_half(vload_half(i, data) / 2, i, data);
}

kernel void spin(global uint *out, uint rounds) {
  uint x = get_global_id(0);
  for (uint i = 0; i < rounds; i++) x = x * x + 12345u;
  out[get_global_id(0)] = x;
}

kernel void shout(global int *out) {
  printf("%c%c%c\n", 226, 130, 172 + out[0]);
  out[1] = 5;
}
