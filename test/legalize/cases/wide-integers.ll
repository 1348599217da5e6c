; Products, quotients and float conversions of 128 bits.
; expect: 3924596929 -1 4008663203 2287185536
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %three = call spir_func i32 @get(ptr addrspace(1) %in, i32 3)
  %x = zext i32 %three to i128
  %product = mul i128 %x, -12345678901234567890123456789
  %quotient = sdiv i128 %product, 100000000000000000007
  %r0 = trunc i128 %quotient to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %r0)
  %top = lshr i128 %product, 96
  %r1 = trunc i128 %top to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 %r1)
  %float = sitofp i128 %product to float
  %r2 = bitcast float %float to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 2, i32 %r2)
  %back = fptosi float %float to i128
  %middle = ashr i128 %back, 64
  %r3 = trunc i128 %middle to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 3, i32 %r3)
  ret void
}
