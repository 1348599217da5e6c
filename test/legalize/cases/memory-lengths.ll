; Copies and fills of no bytes, of a length known at run time, and onto themselves.
; expect: 65793 1 2 3 4 5 0
declare void @llvm.memcpy.p1.p1.i32(ptr addrspace(1), ptr addrspace(1), i32, i1)
declare void @llvm.memmove.p1.p1.i32(ptr addrspace(1), ptr addrspace(1), i32, i1)
declare void @llvm.memset.p1.i32(ptr addrspace(1), i8, i32, i1)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %three = call spir_func i32 @get(ptr addrspace(1) %in, i32 3)
  %none = sub i32 %three, 3
  %twenty = add i32 %three, 17
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) align 4 %out, ptr addrspace(1) align 4 %in, i32 %twenty, i1 false)
  call void @llvm.memset.p1.i32(ptr addrspace(1) %out, i8 9, i32 0, i1 false)
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 0, i1 false)
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %none, i1 false)
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) align 4 %next, ptr addrspace(1) align 4 %out, i32 %twenty, i1 false)
  call void @llvm.memset.p1.i32(ptr addrspace(1) align 4 %out, i8 1, i32 %three, i1 false)
  ret void
}
