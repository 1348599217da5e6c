; expect: 1143955456 0
; 701.7 through a half, which a lane carries to its widening, and the remainder of -0, with its sign taken off.
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %integers = load <2 x i32>, ptr addrspace(1) %in, align 4
  %floats = uitofp <2 x i32> %integers to <2 x float>
  %sums = fadd <2 x float> %floats, <float 0x4085E599A0000000, float 0.0>
  %halves = fptrunc <2 x float> %sums to <2 x half>
  %half = extractelement <2 x half> %halves, i32 0
  %widened = fpext half %half to float
  store float %widened, ptr addrspace(1) %out

  %rest = frem float -0.0, %widened
  %bits = bitcast float %rest to i32
  %magnitude = and i32 %bits, 2147483647
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %magnitude, ptr addrspace(1) %second
  ret void
}
