; expect: 33 8
; Addresses and arithmetic on them in constant memory, where a later global is named first.
@marks = internal addrspace(2) constant { ptr addrspace(2), i64 } {
  ptr addrspace(2) getelementptr ([3 x i32], ptr addrspace(2) @values, i32 0, i32 2),
  i64 add (i64 ptrtoint (ptr addrspace(2) @values to i64), i64 8) }
@values = internal addrspace(2) constant [3 x i32] [i32 11, i32 22, i32 33]

define spir_kernel void @k(ptr addrspace(1) %out, i32 %one) {
  %p = load ptr addrspace(2), ptr addrspace(2) @marks
  %value = load i32, ptr addrspace(2) %p
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %value)
  %at = getelementptr i64, ptr addrspace(2) @marks, i32 %one
  %address = load i64, ptr addrspace(2) %at
  %distance = sub i64 %address, ptrtoint (ptr addrspace(2) @values to i64)
  %bytes = trunc i64 %distance to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 %bytes)
  ret void
}
