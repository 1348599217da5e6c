; opt --passes wrap-called-kernels
;> define spir_kernel void @inner(ptr addrspace(1) %out)
;> call spir_func void @inner.body(ptr addrspace(1) %out)
;> define spir_kernel void @outer(
;> call spir_func void @inner.body(ptr addrspace(1) %given)
;> define internal spir_func void @inner.body(
;> store i32 7
target triple = "spir64-unknown-unknown"

define spir_kernel void @inner(ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @outer(ptr addrspace(1) %given) {
  call spir_kernel void @inner(ptr addrspace(1) %given)
  ret void
}
