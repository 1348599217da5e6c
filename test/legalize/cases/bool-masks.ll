; Bool vectors cast to and from integers, and packed in memory.
; expect: 10 16776960 26
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %v = load <4 x i32>, ptr addrspace(1) %in, align 4
  %big = icmp ugt <4 x i32> %v, <i32 5, i32 0, i32 5, i32 2>
  %mask = bitcast <4 x i1> %big to i4
  %r0 = zext i4 %mask to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %r0)
  %six = call spir_func i32 @get(ptr addrspace(1) %in, i32 6)
  %bits = trunc i32 %six to i3
  %lanes = bitcast i3 %bits to <3 x i1>
  %ones = sext <3 x i1> %lanes to <3 x i8>
  %joined = bitcast <3 x i8> %ones to i24
  %r1 = zext i24 %joined to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 %r1)
  %slot = alloca <8 x i1>
  %twice = shufflevector <4 x i1> %big, <4 x i1> splat (i1 true), <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 0, i32 0, i32 0>
  store <8 x i1> %twice, ptr %slot
  %byte = load i8, ptr %slot
  %r2 = zext i8 %byte to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 2, i32 %r2)
  ret void
}
