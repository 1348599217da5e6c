; opt --passes legalize-types
; Six lanes become four and two, and 24 bits are held in 32.
;> add <4 x i32>
;> add <2 x i32>
;> mul i32
;! <6 x i32>
;! i24
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %six = load <6 x i32>, ptr addrspace(1) %p
  %twice = add <6 x i32> %six, %six
  store <6 x i32> %twice, ptr addrspace(1) %p
  %narrow = trunc i32 %n to i24
  %square = mul i24 %narrow, %narrow
  %wide = zext i24 %square to i32
  store i32 %wide, ptr addrspace(1) %p
  ret void
}
