typedef struct {
  int first;
  int second;
} Pair;

int add_to(int *total, int step) {
  int doubled = step * 2;
  *total += doubled;
  return doubled + 1;
}

kernel void k(global int *out, int n) {
  local int shared[4];
  int table[8];
  int sum = 0;
  int last = -1;
  int chosen = 7;
  int id = get_global_id(0) + n;
  Pair pair;
  pair.first = n;
  for (int j = 0; j < n; j++) {
    table[j & 7] = j;
    last = add_to(&sum, j);
  }
  int product = 1;
#pragma unroll
  for (int factor = 1; factor < 4; factor++) product *= n + factor;
  if (n > 3) chosen = 9;
  pair.second = sum + 1;
  shared[id & 3] = table[(n - 1) & 7];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = sum ^ (last * 3) ^ (chosen * 5) ^ (id * 7) ^ shared[n & 3] ^ pair.first ^ pair.second ^ product;
}
