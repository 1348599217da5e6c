; opt --passes inline --target vulkan1.3
; A function of plain values stays one. One that takes a pointer cannot, and one that nothing calls goes.
;> define spir_kernel void @k(
;> call spir_func i32 @twice(i32 %n)
;> store i32 …, ptr addrspace(1) %out
;> define spir_func i32 @twice(
;! @put
;! @unused
target triple = "spir64-unknown-unknown"

define spir_func i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}

define spir_func void @put(ptr addrspace(1) %p, i32 %x) {
  store i32 %x, ptr addrspace(1) %p
  ret void
}

define spir_func void @unused() {
  call spir_func void @unused()
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %value = call spir_func i32 @twice(i32 %n)
  call spir_func void @put(ptr addrspace(1) %out, i32 %value)
  ret void
}
