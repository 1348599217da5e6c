; bfloat rounds once, to nearest and ties to even, even from a double or a long integer.
; expect: 16256 16257 1082130432
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %one = call spir_func i32 @get(ptr addrspace(1) %in, i32 1)
  %x = uitofp i32 %one to bfloat
  %tie = fadd bfloat %x, 0xR3B80
  %tie.bits = bitcast bfloat %tie to i16
  %r0 = zext i16 %tie.bits to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %r0)
  %d = uitofp i32 %one to double
  %above.tie = fadd double %d, 0x3F70000000100000
  %narrowed = fptrunc double %above.tie to bfloat
  %narrowed.bits = bitcast bfloat %narrowed to i16
  %r1 = zext i16 %narrowed.bits to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 %r1)
  %n = add i32 %one, 1077936128
  %converted = uitofp i32 %n to bfloat
  %r2 = fptoui bfloat %converted to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 2, i32 %r2)
  ret void
}
