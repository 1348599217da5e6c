; A cycle that is entered at either of two blocks, with its blocks out of order.
; expect: 62 953
define internal spir_func i32 @walk(i32 %n) noinline {
entry:
  %odd = trunc i32 %n to i1
  br i1 %odd, label %double, label %step
done:
  %r = phi i32 [ %d, %double ], [ %negated, %step ]
  ret i32 %r
step:
  %s.in = phi i32 [ %n, %entry ], [ %d, %double ]
  %s = add i32 %s.in, 1
  %negated = sub i32 1000, %s
  %s.more = icmp ult i32 %s, 40
  br i1 %s.more, label %double, label %done
double:
  %d.in = phi i32 [ %n, %entry ], [ %s, %step ]
  %d = shl i32 %d.in, 1
  %d.more = icmp ult i32 %d, 50
  br i1 %d.more, label %step, label %done
}

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %two = call spir_func i32 @get(ptr addrspace(1) %in, i32 2)
  %five = call spir_func i32 @get(ptr addrspace(1) %in, i32 5)
  %r0 = call spir_func i32 @walk(i32 %two)
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %r0)
  %r1 = call spir_func i32 @walk(i32 %five)
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 %r1)
  ret void
}
