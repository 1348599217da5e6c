; What a work-item did before it traps is kept, and so is the guard.
; expect: 13
declare void @llvm.trap()

define internal spir_func void @panic() noreturn {
  call void @llvm.trap()
  unreachable
}

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %one = call spir_func i32 @get(ptr addrspace(1) %in, i32 1)
  %bad = icmp eq i32 %one, 1
  br i1 %bad, label %fail, label %fine
fail:
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 13)
  call spir_func void @panic()
  unreachable
fine:
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 1)
  ret void
}
