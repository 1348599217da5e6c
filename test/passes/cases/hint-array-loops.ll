; opt --passes unroll-loops --target vulkan1.3
; In optimized code the driver is asked to free the array, however many rounds that takes.
;> alloca
;> br i1 %again, …!llvm.loop
;> llvm.loop.unroll.full
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) local_unnamed_addr {
entry:
  %array = alloca [100 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %array, i32 %i
  %value = add i32 %n, %i
  store i32 %value, ptr %at
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  %result = load i32, ptr %array
  store i32 %result, ptr addrspace(1) %out
  ret void
}
