; opt --passes step-pointers --target vulkan1.3
; The address starts at the widened index, and moves by 32 words.
;> sext i32 %start to i64
;> phi ptr addrspace(1)
;> getelementptr i8, ptr addrspace(1) %…, i32 128
;! load i32, ptr addrspace(1) %at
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
  %next = add nsw i32 %i, 32
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  store i32 %more, ptr addrspace(1) %data
  ret void
}
