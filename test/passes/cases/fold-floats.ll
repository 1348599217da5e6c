; opt --passes number-values
; Constants are folded with a float's own rounding. A NaN and a subnormal are left to the device, and x + 0 is not x.
;> store volatile float 16777216.0
;> store volatile float -0.0
;> %nan = fdiv
;> %tiny = fmul
;> %same = fadd float %x
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %large = sitofp i32 16777216 to float
  %tie = fadd float %large, 1.0
  store volatile float %tie, ptr addrspace(1) %out
  %zero = fmul float -1.0, 0.0
  store volatile float %zero, ptr addrspace(1) %out
  %nan = fdiv float 0.0, 0.0
  store volatile float %nan, ptr addrspace(1) %out
  %tiny = fmul float 0x3810000000000000, 0.5
  store volatile float %tiny, ptr addrspace(1) %out
  %same = fadd float %x, 0.0
  store volatile float %same, ptr addrspace(1) %out
  ret void
}
