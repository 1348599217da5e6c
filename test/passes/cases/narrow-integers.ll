; opt --passes narrow-integers --target vulkan-portable
; A counter that stays below a 32-bit end is divided and compared as a word. A product may not fit.
;> udiv i32
;> udiv i64 %…, 7
;> icmp ult i32
;! icmp ult i64
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %end = zext i32 %n to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %row = udiv i64 %i, 3
  %product = mul i64 %row, %end
  %part = udiv i64 %product, 7
  store i64 %part, ptr addrspace(1) %out
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, %end
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
