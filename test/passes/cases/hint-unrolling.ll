; opt --passes unroll-loops --target vulkan1.3
; Sixteen short rounds are few enough.
;> br i1 %again, …!llvm.loop
;> llvm.loop.unroll.full
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %data, i32 %start, i32 %n) local_unnamed_addr {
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
  %again = icmp slt i32 %next, 512
  br i1 %again, label %loop, label %exit
exit:
  store i32 %more, ptr addrspace(1) %data
  ret void
}
