; opt --passes mark-read-only-loads
; An unwritten `restrict` buffer is read-only. One that is written or not `restrict` is not.
;> %b = load …!invariant.load
;! %c = load …!invariant.load
;! %d = load …!invariant.load
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(i32 %a, ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, ptr addrspace(1) %any) {
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %a
  %b = load i32, ptr addrspace(1) %at
  %c = load i32, ptr addrspace(1) %out
  %d = load i32, ptr addrspace(1) %any
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %c
  %sum = add i32 %b, %d
  store i32 %sum, ptr addrspace(1) %place
  ret void
}
