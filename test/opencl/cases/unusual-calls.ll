; expect: 41 12 5
; A kernel called as a function, a call through another name for a struct, and unread variable arguments.
%pair = type { i32, i32 }
%pair.1 = type { i32, i32 }

define spir_kernel void @other(ptr addrspace(1) %out, i32 %n) {
  %value = add i32 %n, 40
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define internal spir_func i32 @sum(%pair %p) {
  %a = extractvalue %pair %p, 0
  %b = extractvalue %pair %p, 1
  %sum = add i32 %a, %b
  ret i32 %sum
}

define internal spir_func i32 @first(i32 %n, ...) {
  ret i32 %n
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %one) {
  call spir_kernel void @other(ptr addrspace(1) %out, i32 %one)
  %p = insertvalue %pair.1 { i32 0, i32 11 }, i32 %one, 0
  %sum = call spir_func i32 @sum(%pair.1 %p)
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 %sum)
  %five = call spir_func i32 (i32, ...) @first(i32 5, double 2.0)
  call spir_func void @put(ptr addrspace(1) %out, i32 2, i32 %five)
  ret void
}
