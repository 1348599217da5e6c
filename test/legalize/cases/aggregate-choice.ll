; Aggregates with odd members pass through select, phi, call and return.
; expect: 125 21
%pair = type { i7, [2 x i32] }

define internal spir_func %pair @negate(%pair %p) noinline {
  %old = extractvalue %pair %p, 0
  %new = sub i7 0, %old
  %q = insertvalue %pair %p, i7 %new, 0
  ret %pair %q
}

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %three = call spir_func i32 @get(ptr addrspace(1) %in, i32 3)
  %narrow = trunc i32 %three to i7
  %mine = insertvalue %pair { i7 0, [2 x i32] [i32 20, i32 21] }, i7 %narrow, 0
  %odd = trunc i32 %three to i1
  %chosen = select i1 %odd, %pair %mine, %pair zeroinitializer
  br i1 %odd, label %change, label %done
change:
  %changed = call spir_func %pair @negate(%pair %chosen)
  br label %done
done:
  %result = phi %pair [ %changed, %change ], [ %chosen, %entry ]
  %first = extractvalue %pair %result, 0
  %wide = zext i7 %first to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %wide)
  %last = extractvalue %pair %result, 1, 1
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 %last)
  ret void
}
