; expect: 70
target triple = "spir64-unknown-unknown"
@value = internal addrspace(1) global i32 2
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 200, ptr @scale, ptr null }, { i32, ptr, ptr } { i32 100, ptr @raise, ptr null }]
define internal spir_func void @scale() {
  %old = load i32, ptr addrspace(1) @value
  %new = mul i32 %old, 10
  store i32 %new, ptr addrspace(1) @value
  ret void
}
define internal spir_func void @raise() {
  %old = atomicrmw add ptr addrspace(1) @value, i32 5 monotonic
  ret void
}
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %value = load i32, ptr addrspace(1) @value
  store i32 %value, ptr addrspace(1) %out
  ret void
}
