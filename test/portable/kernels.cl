#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void swap_in_loop(global int *a, global int *b, int rounds) {
  global int *from = a, *to = b;
  size_t i = get_local_id(0);
  for (int round = 0; round < rounds; round++) {
    to[i] = from[(i + 1) % 4] * 2;
    barrier(CLK_GLOBAL_MEM_FENCE);
    global int *used = from;
    from = to;
    to = used;
  }
}

kernel void compare(global int *out, global const char *p, global const char *q) {
  out[0] = p == q;
  out[1] = p == 0;
  out[2] = p && q && p < q && q < p + 16 ? q - p : -1;
  out[3] = (size_t)q % 4;
}

kernel void walk(global int *out, global const short *p, int n) {
  for (global const short *end = p + n; p < end; p++) *out += *p;
}

kernel void through_integer(global int *out, global const int *in, int bytes) {
  volatile size_t address = (size_t)in;
  *out = *(global const int *)(address + bytes);
}

kernel void unaligned_start(global int *out, global const char *p, int skip) { *out = *(global const int *)(p + skip); }

typedef struct node { global struct node *next; int value; } node;

kernel void link(global node *a, global node *b) {
  a[0] = (node){b + 1, 1};
  b[1] = (node){a + 1, 20};
  a[1] = (node){0, 300};
}

kernel void follow(global int *out, global node *b, global node *a) {
  for (global node *at = a; at; at = at->next) *out += at->value;
}

global int counters[2] = {5, 6};
global int *global chosen = &counters[1];

kernel void through_variable(global int *out) { *out = ++*chosen; }

kernel void anywhere(global int *out, global int *other, int zero) {
  local int shared[2];
  int own[2] = {0, 0};
  int *places[4] = {out + 4, other, shared + 1, own + 1};
  for (int i = zero; i < 4; i++) *places[i] = 10 + i;
  for (int i = zero; i < 4; i++) out[i] = *places[i] + (to_global(places[i]) ? 100 : to_local(places[i]) ? 200 : 300);
}

kernel void in_place(global int *out, global const float *in) {
  out[1] = as_int(2.0f);
  out[2] = in[1] + 1;
}

kernel void many(global int *a, global int *b, global int *c, global int *d, global uchar *e, global const int4 *f,
                 global int *g, global int *unused, global int *h) {
  *a = 1;
  *b = *a + *c;
  *d = f->y + e[1];
  e[2] = 9;
  *g = *a + 7;
  if (h) *h = *g + *a;
}

typedef struct { char tag; long wide; short many[90]; } large;

kernel void by_value(global long *out, large value, char small, int index) {
  *out = value.tag + value.wide + value.many[index] + small;
}

kernel void neighbours(global uchar *bytes, global short *shorts, global half *halves) {
  local uchar staged[64];
  size_t i = get_local_id(0), at = get_global_id(0);
  staged[i] = at;
  barrier(CLK_LOCAL_MEM_FENCE);
  bytes[at] = staged[63 - i];
  shorts[at] = -at;
  halves[at] = (half)at * (half)0.5f;
}

kernel void count(global ulong *sum) { atom_add(sum, 0xfffffff0ul + get_global_id(0)); }

kernel void tickets(global ulong *state, global ulong *taken) {
  local long least;
  if (get_local_id(0) == 0) least = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  taken[get_global_id(0)] = atom_add(state, 0x80000001ul);
  atom_min(&least, -((long)get_global_id(0) << 31));
  barrier(CLK_LOCAL_MEM_FENCE);
  atom_max(state + 1, -least);
}

kernel void print(global const long *in) { printf("%ld %.3f %s\n", *in, 0.25f, "bound"); }

kernel void sub_groups(global ulong *out) {
  ulong wide = (ulong)get_sub_group_local_id() << 32 | 0xffffffff;
  size_t i = get_global_id(0), size = get_sub_group_size();
  out[i] = sub_group_reduce_add(wide) == (ulong)size * (size + 1) / 2 * 0x100000000ul - size;
  out[i] += sub_group_broadcast(wide, 1) + (ulong)sub_group_reduce_max(get_sub_group_local_id() + 0.5) - size;
}

kernel void search(global int *out, global const int *in, global atomic_uint *word) {
  int i = get_global_id(0), at = 0, found;
  do found = in[at++]; while (found < 10 * i);
  uint seen = 0;
  while (!atomic_compare_exchange_strong_explicit(word, &seen, seen + 1, memory_order_relaxed, memory_order_relaxed)) {}
  out[seen + 4] = 1;
  out[i] = found;
}

kernel void unscaled(global double *x) { x[0] = ldexp(x[0], 0); }
