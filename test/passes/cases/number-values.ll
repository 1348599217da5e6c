; opt --passes number-values
; A sum is reused with its operands swapped. A load is reused past a store to other bytes, and gets what was stored,
; but not past a store that may reach it.
;> %sum = add i32 %a, %b
;> %first = load i32
;> store i32 %sum, ptr addrspace(1) %beside
;> %all = add i32 %first, %sum
;> store i32 %all, ptr addrspace(1) %other
;> %late = load i32
;! %again =
;! %second =
;! %stored =
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %data, ptr addrspace(1) %other, i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %again = add i32 %b, %a
  %first = load i32, ptr addrspace(1) %data
  %beside = getelementptr i32, ptr addrspace(1) %data, i64 1
  store i32 %again, ptr addrspace(1) %beside
  %second = load i32, ptr addrspace(1) %data
  %stored = load i32, ptr addrspace(1) %beside
  %all = add i32 %second, %stored
  store i32 %all, ptr addrspace(1) %other
  %late = load i32, ptr addrspace(1) %data
  store i32 %late, ptr addrspace(1) %beside
  ret void
}
