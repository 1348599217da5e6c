; expect: 3 4 5 1
; A generic pointer to the stack, to local memory and to constant memory, and an atomic through one.
@shared = internal addrspace(3) global i32 undef
@five = internal addrspace(2) constant i32 5

define internal spir_func void @copy(ptr addrspace(1) %out, i32 %index, ptr addrspace(4) %from) noinline {
  %value = load i32, ptr addrspace(4) %from
  call spir_func void @put(ptr addrspace(1) %out, i32 %index, i32 %value)
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %one) {
  %stack = alloca i32, i32 4
  %last = getelementptr i32, ptr %stack, i32 3
  store i32 3, ptr %last
  store i32 4, ptr addrspace(3) @shared
  %a = addrspacecast ptr %last to ptr addrspace(4)
  call spir_func void @copy(ptr addrspace(1) %out, i32 0, ptr addrspace(4) %a)
  call spir_func void @copy(ptr addrspace(1) %out, i32 1, ptr addrspace(4) addrspacecast (ptr addrspace(3) @shared to ptr addrspace(4)))
  call spir_func void @copy(ptr addrspace(1) %out, i32 2, ptr addrspace(4) addrspacecast (ptr addrspace(2) @five to ptr addrspace(4)))
  %generic = addrspacecast ptr addrspace(1) %out to ptr addrspace(4)
  %count = getelementptr i32, ptr addrspace(4) %generic, i32 3
  %old = atomicrmw add ptr addrspace(4) %count, i32 %one monotonic
  ret void
}
