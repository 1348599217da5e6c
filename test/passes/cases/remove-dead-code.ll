; opt --passes remove-dead-code
;> %polled = load volatile i32
;> %counted = atomicrmw add
;! %plain
;! %quotient
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {
  %plain = load i32, ptr addrspace(1) %p
  %quotient = udiv i32 %plain, %n
  %polled = load volatile i32, ptr addrspace(1) %p
  %counted = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  ret void
}
