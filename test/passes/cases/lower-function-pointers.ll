; opt --passes lower-function-pointers
;> switch i32
;> @llvm.trap()
;> call spir_func i32 @twice(i32 %x)
;! call spir_func i64 @wide
target triple = "spir64-unknown-unknown"

@table = internal addrspace(1) global [2 x ptr] [ptr @twice, ptr @wide]

define internal spir_func i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}

define internal spir_func i64 @wide(i64 %x) {
  ret i64 %x
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %pointer = load ptr, ptr addrspace(1) @table
  %result = call spir_func i32 %pointer(i32 %x)
  store i32 %result, ptr addrspace(1) %out
  ret void
}
