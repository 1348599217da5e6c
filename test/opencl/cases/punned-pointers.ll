; expect: 1065353216 63 7 1 9
; One pointer used as several types, through a phi, a select, memory and a call.
define internal spir_func ptr addrspace(1) @next(ptr addrspace(1) %p) {
  %q = getelementptr i16, ptr addrspace(1) %p, i32 2
  ret ptr addrspace(1) %q
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %one) {
entry:
  %slot = alloca ptr addrspace(1)
  store float 1.0, ptr addrspace(1) %out
  %top = getelementptr i8, ptr addrspace(1) %out, i64 3
  %byte = load i8, ptr addrspace(1) %top
  %second = call spir_func ptr addrspace(1) @next(ptr addrspace(1) %out)
  store i8 %byte, ptr addrspace(1) %second
  %third = getelementptr { i32, i32, i16 }, ptr addrspace(1) %out, i32 0, i32 2
  %isOne = icmp eq i32 %one, 1
  br i1 %isOne, label %then, label %join
then:
  br label %join
join:
  %p = phi ptr addrspace(1) [ %third, %then ], [ %out, %entry ]
  %q = select i1 %isOne, ptr addrspace(1) %p, ptr addrspace(1) null
  store ptr addrspace(1) %q, ptr %slot
  %r = load ptr addrspace(1), ptr %slot
  store i32 7, ptr addrspace(1) %r
  %isAfter = icmp ugt ptr addrspace(1) %r, %top
  %after = zext i1 %isAfter to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 3, i32 %after)
  %last = getelementptr i8, ptr addrspace(1) %r, i64 8
  store i32 9, ptr addrspace(1) %last
  ret void
}
