; Atomics that SPIR-V lacks: on part of a word, on floats, and nand.
; expect: 655108 3217031168 4294967280 3
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 16909060)
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 1065353216)
  call spir_func void @put(ptr addrspace(1) %out, i32 2, i32 255)
  %byte = getelementptr i8, ptr addrspace(1) %out, i32 1
  %old = atomicrmw sub ptr addrspace(1) %byte, i8 4 seq_cst
  %half = getelementptr i8, ptr addrspace(1) %out, i32 2
  %missed = cmpxchg ptr addrspace(1) %half, i16 7, i16 8 acquire monotonic
  %found = extractvalue { i16, i1 } %missed, 0
  cmpxchg ptr addrspace(1) %half, i16 %found, i16 9 release acquire
  %float = getelementptr i32, ptr addrspace(1) %out, i32 1
  atomicrmw fsub ptr addrspace(1) %float, float 3.0 monotonic
  atomicrmw fmax ptr addrspace(1) %float, float -1.5 monotonic
  %word = getelementptr i32, ptr addrspace(1) %out, i32 2
  atomicrmw nand ptr addrspace(1) %word, i32 15 acq_rel
  %r3 = zext i8 %old to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 3, i32 %r3)
  ret void
}
