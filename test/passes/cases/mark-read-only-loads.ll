; opt --passes mark-read-only-loads
; Constant memory and an unwritten `restrict` buffer are read-only. One that is written or not `restrict` is not.
;> %a = load …!invariant.load
;> %b = load …!invariant.load
;! %c = load …!invariant.load
;! %d = load …!invariant.load
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(2) %table, ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out, ptr addrspace(1) %any) {
  %a = load i32, ptr addrspace(2) %table
  %at = getelementptr i32, ptr addrspace(1) %in, i32 %a
  %b = load i32, ptr addrspace(1) %at
  %c = load i32, ptr addrspace(1) %out
  %d = load i32, ptr addrspace(1) %any
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %c
  %sum = add i32 %b, %d
  store i32 %sum, ptr addrspace(1) %place
  ret void
}
