; expect: 2 1 2
; Globals whose initializers point to one another; a store then replaces one of those addresses.
%node = type { i32, ptr addrspace(1) }
@first = internal addrspace(1) global %node { i32 1, ptr addrspace(1) @second }
@second = internal addrspace(1) global %node { i32 2, ptr addrspace(1) @first }

define internal spir_func ptr addrspace(1) @follow(ptr addrspace(1) %out, i32 %index, ptr addrspace(1) %from) {
  %link = getelementptr %node, ptr addrspace(1) %from, i32 0, i32 1
  %to = load ptr addrspace(1), ptr addrspace(1) %link
  %value = load i32, ptr addrspace(1) %to
  call spir_func void @put(ptr addrspace(1) %out, i32 %index, i32 %value)
  ret ptr addrspace(1) %to
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %one) {
  %a = call spir_func ptr addrspace(1) @follow(ptr addrspace(1) %out, i32 0, ptr addrspace(1) @first)
  %b = call spir_func ptr addrspace(1) @follow(ptr addrspace(1) %out, i32 1, ptr addrspace(1) %a)
  store ptr addrspace(1) %a, ptr addrspace(1) getelementptr (%node, ptr addrspace(1) @second, i32 0, i32 1)
  %c = call spir_func ptr addrspace(1) @follow(ptr addrspace(1) %out, i32 2, ptr addrspace(1) %a)
  ret void
}
