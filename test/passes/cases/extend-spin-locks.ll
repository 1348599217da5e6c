; opt --passes extend-spin-locks
; The losers and, after its release, the winner come to one choice, from which the losers start over.
;> OpAtomicCompareExchange
;> OpAtomicStore
;> phi i32
;> switch i32
;> br label %spin
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %lock, ptr addrspace(1) %out) {
  br label %spin
spin:
  %tried = cmpxchg ptr addrspace(1) %lock, i32 0, i32 1 acquire monotonic
  %won = extractvalue { i32, i1 } %tried, 1
  br i1 %won, label %critical, label %spin
critical:
  store i32 1, ptr addrspace(1) %out
  store atomic i32 0, ptr addrspace(1) %lock release, align 4
  ret void
}
