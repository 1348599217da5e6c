// What kernels-*.spv were compiled from, by Volute 0.1.0. They and the descriptions beside them are never made anew.
constant uint primes[4] = {2, 3, 5, 7};
global uint launches = 40;
typedef struct { uint terms[40]; } Terms;

kernel void pick(global uint *out, uint scale, local uint *tile) {
  size_t id = get_local_id(0);
  tile[id] = primes[id] * scale;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0) - get_global_offset(0)] = tile[3 - id] + get_global_offset(0);
}

kernel void count(global uint *out, Terms terms) { out[0] = ++launches + terms.terms[out[0]]; }

kernel void greet(uint number) { printf("%s %u\n", "number", number); }
