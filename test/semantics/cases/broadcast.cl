// expect: 3 3 3 3 30 30 30 30
// work-items: 4
// flags: -Xclang -cl-ext=+cl_khr_subgroups,+cl_khr_subgroup_ballot -Dcl_khr_subgroup_ballot
kernel void k(global uint *out, global const uint *in) {
  size_t id = get_local_id(0);
  out[id] = sub_group_non_uniform_broadcast(in[id], in[1]);
  out[4 + id] = sub_group_non_uniform_broadcast((uint2)(0, 10 * in[id]), in[1]).y;
}
