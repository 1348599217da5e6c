; expect: 20 6 4
; Globals in the address space of the stack, and one pointer that reaches either.
@table = private constant [3 x i32] [i32 10, i32 20, i32 30]
@counter = internal global i32 5

define internal spir_func i32 @bump(ptr %p) noinline {
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  ret i32 %new
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %one) {
  %local = alloca i32
  store i32 3, ptr %local
  %at = getelementptr [3 x i32], ptr @table, i32 0, i32 %one
  %entry = load i32, ptr %at
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %entry)
  %a = call spir_func i32 @bump(ptr @counter)
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 %a)
  %b = call spir_func i32 @bump(ptr %local)
  call spir_func void @put(ptr addrspace(1) %out, i32 2, i32 %b)
  ret void
}
