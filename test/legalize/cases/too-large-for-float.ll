; An integer past the largest float becomes an infinity of its sign.
; expect: 0x7f800000 0xff800000 0x7f000000
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %one = call spir_func i32 @get(ptr addrspace(1) %in, i32 1)
  %wide = zext i32 %one to i192
  %huge = shl i192 %wide, 190
  %negative = sub i192 0, %huge
  %large = shl i192 %wide, 127
  %a = sitofp i192 %huge to float
  %b = sitofp i192 %negative to float
  %c = uitofp i192 %large to float
  %second = getelementptr float, ptr addrspace(1) %out, i32 1
  %third = getelementptr float, ptr addrspace(1) %out, i32 2
  store float %a, ptr addrspace(1) %out
  store float %b, ptr addrspace(1) %second
  store float %c, ptr addrspace(1) %third
  ret void
}
