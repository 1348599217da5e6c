; A bool is also a one-bit integer, and a byte in memory.
; expect: -1 7
@flags = internal addrspace(2) constant [3 x i1] [i1 false, i1 true, i1 false]

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %one = call spir_func i32 @get(ptr addrspace(1) %in, i32 1)
  %yes = trunc i32 %one to i1
  %sum = add i1 %yes, %yes
  %less = icmp slt i1 %yes, %sum
  %r0 = sext i1 %less to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %r0)
  %row = getelementptr [3 x i1], ptr addrspace(2) @flags, i32 0, i32 2
  %before = getelementptr i1, ptr addrspace(2) %row, i1 %yes
  %flag = load i1, ptr addrspace(2) %before
  switch i1 %flag, label %done [ i1 true, label %set ]
set:
  br label %done
done:
  %r1 = phi i32 [ 7, %set ], [ 8, %entry ]
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 %r1)
  ret void
}
