; opt --passes unroll-partly --target vulkan1.3
; Four rounds run at once while the end is more than three steps away, and the loop itself does the rest.
;> icmp ugt i32 %…, 6
;> load i32
;> load i32
;> load i32
;> load i32
;> %value = load i32
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %data, i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %index = add nsw i32 %start, %i
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %index
  %value = load i32, ptr addrspace(1) %at
  %more = add i32 %sum, %value
  %next = add nsw i32 %i, 2
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  store i32 %more, ptr addrspace(1) %data
  ret void
}
