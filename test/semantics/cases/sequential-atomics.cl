// expect: 8 5 9 1 0 7
// work-items: 8
kernel void k(global atomic_uint *out, global const uint *in) {
  local atomic_uint seven;
  if (get_local_id(0) == 0) atomic_store(&seven, in[6]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_add(out, 1);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
  atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_seq_cst, memory_scope_work_group);
  if (get_local_id(0) > 0) return;
  atomic_store(out + 1, in[4]);
  uint expected = 0;
  atomic_store(out + 3, atomic_compare_exchange_strong(out + 2, &expected, atomic_load(out + 1) + 4));
  atomic_store(out + 4, atomic_compare_exchange_strong(out + 2, &expected, 1));
  atomic_store(out + 5, atomic_load(&seven));
}
