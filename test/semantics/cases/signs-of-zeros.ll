; expect: 2147483648 0 0 2147483648 0 2147483648 2147483648
; 0 × -1, 0 - 0, false as a signed number, 0 / -1, a choice of 0 over -1, a lane of (1, 0) × -1, and -0 × 0.
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %one = load i32, ptr addrspace(1) %in
  %false = icmp eq i32 %one, 2
  %minus.bits = or i32 %one, -1082130432
  %minus = bitcast i32 %minus.bits to float
  %zero.bits = xor i32 %one, 1
  %zero = bitcast i32 %zero.bits to float

  %product = fmul float 0.0, %minus
  %difference = fsub float 0.0, %zero
  %converted = sitofp i1 %false to float
  %quotient = fdiv float 0.0, %minus
  %chosen = select i1 %false, float -1.0, float 0.0
  %pair = insertelement <2 x float> zeroinitializer, float %minus, i32 1
  %products = fmul <2 x float> %pair, <float 1.0, float 0.0>
  %lane = extractelement <2 x float> %products, i32 1
  %constants = fmul float -0.0, 0.0

  %r0 = insertvalue [7 x float] poison, float %product, 0
  %r1 = insertvalue [7 x float] %r0, float %difference, 1
  %r2 = insertvalue [7 x float] %r1, float %converted, 2
  %r3 = insertvalue [7 x float] %r2, float %quotient, 3
  %r4 = insertvalue [7 x float] %r3, float %chosen, 4
  %r5 = insertvalue [7 x float] %r4, float %lane, 5
  %r6 = insertvalue [7 x float] %r5, float %constants, 6
  store [7 x float] %r6, ptr addrspace(1) %out
  ret void
}
