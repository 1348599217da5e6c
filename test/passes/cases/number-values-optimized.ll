; opt --passes number-values
; LLVM has been over this function, so no time is spent on it.
;> local_unnamed_addr
;> %again = add
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) local_unnamed_addr {
  %sum = add i32 %n, 1
  %again = add i32 %n, 1
  %product = mul i32 %sum, %again
  store i32 %product, ptr addrspace(1) %out
  ret void
}
