; opt --passes unroll-loops
; Only a counter indexes the array, so without the loop it becomes values.
;> add i32 %n, 2
;! alloca
;! phi
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %array = alloca [3 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %array, i32 %i
  %value = add i32 %n, %i
  store i32 %value, ptr %at
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %exit
exit:
  %last = getelementptr i32, ptr %array, i32 2
  %result = load i32, ptr %last
  store i32 %result, ptr addrspace(1) %out
  ret void
}
