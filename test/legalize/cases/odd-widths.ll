; Odd widths wrap and take their sign at their own width, and a store touches only their bytes.
; expect: -1 30 25 4278190094
declare i5 @llvm.fshl.i5(i5, i5, i5)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %fourteen = call spir_func i32 @get(ptr addrspace(1) %in, i32 14)
  %x = trunc i32 %fourteen to i5
  %doubled = add i5 %x, %x
  %third = srem i5 %doubled, 3
  %r0 = sext i5 %third to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %r0)
  %halved = ashr i5 %doubled, 1
  %r1 = zext i5 %halved to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 %r1)
  %rotated = call i5 @llvm.fshl.i5(i5 %x, i5 %x, i5 7)
  %r2 = zext i5 %rotated to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 2, i32 %r2)
  call spir_func void @put(ptr addrspace(1) %out, i32 3, i32 -1)
  %y = sext i5 %x to i24
  %last = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i24 %y, ptr addrspace(1) %last, align 4
  ret void
}
