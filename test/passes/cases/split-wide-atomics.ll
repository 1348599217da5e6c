; opt --passes lower-intrinsics,split-wide-atomics --target vulkan-portable
; A sum whose old value nobody sees needs no lock.
;> AtomicIAdd…i32
;> icmp ult i32
;> AtomicIAdd…i32
;! atomic-locks
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %sum, i64 %n) {
  %old = atomicrmw add ptr addrspace(1) %sum, i64 %n monotonic
  ret void
}
