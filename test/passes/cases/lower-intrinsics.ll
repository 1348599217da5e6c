; opt --passes lower-intrinsics
;> OpenCL.std.s_max i32 (i32 %a, i32 3)
;> OpAtomicIAdd i32 (ptr addrspace(1) %out,
;! @llvm.
;! atomicrmw
target triple = "spir64-unknown-unknown"

declare i32 @llvm.smax.i32(i32, i32)

define spir_kernel void @k(ptr addrspace(1) %out, i32 %a) {
  %larger = call i32 @llvm.smax.i32(i32 %a, i32 3)
  %old = atomicrmw add ptr addrspace(1) %out, i32 %larger monotonic
  ret void
}
