; opt --passes legalize-integers --target vulkan-portable
; The upper word of a sum is dropped where only the lower one is used.
;> add i32 %
;> store i32
;! add i64
;! icmp
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = sext i32 %b to i64
  %sum = add i64 %x, %y
  %low = trunc i64 %sum to i32
  store i32 %low, ptr addrspace(1) %out
  ret void
}
