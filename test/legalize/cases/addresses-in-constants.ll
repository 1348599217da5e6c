; Addresses in an initializer, behind an alias and in a phi keep their scale.
; expect: 30 10 20
@rows = internal addrspace(1) global [3 x { i24, i32 }] [{ i24, i32 } { i24 1, i32 10 }, { i24, i32 } { i24 2, i32 20 }, { i24, i32 } { i24 3, i32 30 }]
@second = internal alias i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @rows, i64 8)
@links = internal addrspace(1) global [2 x ptr addrspace(1)] [
  ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @rows, i64 4),
  ptr addrspace(1) getelementptr ([3 x { i24, i32 }], ptr addrspace(1) @rows, i64 0, i64 2, i32 1)]

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %one = call spir_func i32 @get(ptr addrspace(1) %in, i32 1)
  %slot = getelementptr [2 x ptr addrspace(1)], ptr addrspace(1) @links, i32 0, i32 %one
  %link = load ptr addrspace(1), ptr addrspace(1) %slot
  %r0 = load i32, ptr addrspace(1) %link
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %r0)
  %first = load ptr addrspace(1), ptr addrspace(1) @links
  %r1 = load i32, ptr addrspace(1) %first
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 %r1)
  %odd = trunc i32 %one to i1
  br i1 %odd, label %other, label %done
other:
  br label %done
done:
  %p = phi ptr addrspace(1) [ getelementptr (i32, ptr addrspace(1) @second, i32 1), %other ], [ @second, %entry ]
  %r2 = load i32, ptr addrspace(1) %p
  call spir_func void @put(ptr addrspace(1) %out, i32 2, i32 %r2)
  ret void
}
