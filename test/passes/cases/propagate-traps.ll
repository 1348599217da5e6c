; opt --passes propagate-traps
;> call spir_func void @check.checked(i1 %holds, ptr
;> call void @llvm.trap()
;> store i32 7
target triple = "spir64-unknown-unknown"

declare void @llvm.trap()

define spir_kernel void @k(ptr addrspace(1) %out, i1 %holds) {
  call spir_func void @check(i1 %holds)
  store i32 7, ptr addrspace(1) %out
  ret void
}

define internal spir_func void @check(i1 %holds) {
  br i1 %holds, label %good, label %bad
bad:
  call void @llvm.trap()
  unreachable
good:
  ret void
}
