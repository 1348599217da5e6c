; opt --passes simplify
;> store i32 5, ptr addrspace(1) %out
;> ret void
;! br 
;! store i32 9
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out) {
  %sum = add i32 2, 3
  %large = icmp ugt i32 %sum, 10
  br i1 %large, label %never, label %always
never:
  store i32 9, ptr addrspace(1) %out
  br label %always
always:
  store i32 %sum, ptr addrspace(1) %out
  ret void
}
