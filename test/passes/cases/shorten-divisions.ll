; opt --passes shorten-divisions
; A dividend that is a word needs no branch, and gives the remainder too. Any other division tests its operands.
;> udiv i32 %…
;> br i1
;> udiv i32
;> sdiv i64 %any, %width
;! udiv i64
;! urem
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %id, i32 %n, i64 %any) {
  %index = zext i32 %id to i64
  %width = sext i32 %n to i64
  %row = udiv i64 %index, %width
  %column = urem i64 %index, %width
  %share = sdiv i64 %any, %width
  store volatile i64 %row, ptr addrspace(1) %out
  store volatile i64 %column, ptr addrspace(1) %out
  store volatile i64 %share, ptr addrspace(1) %out
  ret void
}
