; Several edges of a wide switch lead to one phi, and its default cannot happen.
; expect: 42
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %two = call spir_func i32 @get(ptr addrspace(1) %in, i32 2)
  %wide = zext i32 %two to i72
  %key = shl i72 %wide, 66
  switch i72 %key, label %never [ i72 2, label %low i72 73786976294838206464, label %done i72 147573952589676412928, label %done ]
never:
  unreachable
low:
  br i1 true, label %done, label %done
done:
  %r = phi i32 [ 1, %low ], [ 42, %entry ], [ 1, %low ], [ 42, %entry ]
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %r)
  ret void
}
