; opt --passes inline --target vulkan1.3
; A function on plain values stays a function, unless it is small and unoptimized.
;> call spir_func i32 @optimized
;! @unoptimized
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %first = call spir_func i32 @unoptimized(i32 %n)
  %second = call spir_func i32 @optimized(i32 %first)
  store i32 %second, ptr addrspace(1) %out
  ret void
}

define internal spir_func i32 @unoptimized(i32 %x) {
  %x.addr = alloca i32
  store i32 %x, ptr %x.addr
  %value = load i32, ptr %x.addr
  ret i32 %value
}

define internal spir_func i32 @optimized(i32 %x) {
  %square = mul i32 %x, %x
  ret i32 %square
}
