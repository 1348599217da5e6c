; opt --passes hoist-invariants
; The product moves out. So does the load, but behind the first test, since the loop may not run at all.
; The division may fault, and stays.
;> %square = mul
;> icmp slt i32 0, %n
;> load i32, ptr addrspace(1) %in
;> %i = phi
;> %share = udiv
;! %factor =
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) %in, i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %again = icmp slt i32 %i, %n
  br i1 %again, label %body, label %exit
body:
  %square = mul i32 %n, %n
  %factor = load i32, ptr addrspace(1) %in
  %share = udiv i32 %factor, %square
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %share, ptr addrspace(1) %at
  %next = add i32 %i, 1
  br label %test
exit:
  ret void
}
