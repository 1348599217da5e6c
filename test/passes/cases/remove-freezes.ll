; opt --passes remove-freezes
; What is frozen gets a definite result. So does what another function may freeze, unless it is noundef there.
;> and i32 %n, 31
;> %shifted = shl i32 1, %
;> %sum = add i32 %shifted, 0
;> store i32 %sum
;> %loose = add i32 %n, 1
;> %promised = add nsw i32 %n, 2
;! = freeze
target triple = "spir64-unknown-unknown"

define spir_func void @other(i32 %any, i32 noundef %definite) {
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %shifted = shl nuw i32 1, %n
  %sum = add nsw i32 %shifted, undef
  %frozen = freeze i32 %sum
  store i32 %frozen, ptr addrspace(1) %out
  %loose = add nsw i32 %n, 1
  %promised = add nsw i32 %n, 2
  call spir_func void @other(i32 %loose, i32 %promised)
  ret void
}
