; A frozen value is the same at each use, whatever made it poison.
; expect: 5 5
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %one = call spir_func i32 @get(ptr addrspace(1) %in, i32 1)
  %far = add i32 %one, 99
  %shifted = shl i32 %one, %far
  %some = insertelement <2 x i32> undef, i32 %shifted, i32 0
  %frozen = freeze <2 x i32> %some
  %next = add <2 x i32> %frozen, splat (i32 5)
  %slot = alloca <2 x i32>
  store volatile <2 x i32> %next, ptr %slot
  %again = load volatile <2 x i32>, ptr %slot
  %difference = sub <2 x i32> %again, %frozen
  store <2 x i32> %difference, ptr addrspace(1) %out, align 4
  ret void
}
