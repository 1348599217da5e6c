; opt --passes keep-half-roundings --target vulkan1.3
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %rounded = fptrunc float %x to half
  %back = fpext half %rounded to float
  store float %back, ptr addrspace(1) %out
  ret void
}
;> BuiltIn.NumWorkgroups
;> %rounded = fptrunc float
;> = xor i32
;> %back = fpext half
;! fpext half %rounded
