; expect: 0
; (1 + 2^-12)^2 - (1 + 2^-11) is 0 in two steps, and 2^-24 if the driver fuses them.
define spir_kernel void @k(ptr addrspace(1) %out, i32 %one) {
  %unit = uitofp i32 %one to float
  %x = fadd float %unit, 0x3F30000000000000
  %square = fmul float %x, %x
  %rest = fsub float %square, 0x3FF0020000000000
  store float %rest, ptr addrspace(1) %out
  ret void
}
