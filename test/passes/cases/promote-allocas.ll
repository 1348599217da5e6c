; opt --passes promote-allocas,simplify
;> bitcast float %x to i32
;> store i32 …, ptr addrspace(1) %out
;! alloca [
;! load
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %pair = alloca [2 x float]
  %second = getelementptr float, ptr %pair, i64 1
  store float %x, ptr %second
  %bits = load i32, ptr %second
  store i32 %bits, ptr addrspace(1) %out
  ret void
}
