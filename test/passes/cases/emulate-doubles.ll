; opt --passes emulate-doubles --target vulkan-portable
; Arithmetic is a call on the bits, and a comparison is done in place.
;> call …@volute.soft_multiply.f64(i64 %…, i64 4611686018427387904)
;> icmp slt i64
;! fmul
;! fcmp
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, double %x) {
  %twice = fmul double %x, 2.0
  %less = fcmp olt double %twice, %x
  store i1 %less, ptr addrspace(1) %out
  ret void
}
