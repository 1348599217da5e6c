; Typed pointers and the constant expressions that later versions dropped, valid for LLVM 14.
source_filename = "typed.cl"
target datalayout = "e-p:32:32-i64:64"
target triple = "spir"

%node = type { i32, %node addrspace(1)* }
%opencl.image2d_ro_t = type opaque

@list = addrspace(1) global [2 x %node] zeroinitializer
@second = addrspace(1) global i8 addrspace(1)* bitcast (%node addrspace(1)* getelementptr inbounds ([2 x %node], [2 x %node] addrspace(1)* @list, i32 0, i32 1) to i8 addrspace(1)*)
@chosen = addrspace(1) global i32 select (i1 icmp ult (i32 ptrtoint ([2 x %node] addrspace(1)* @list to i32), i32 99), i32 1, i32 shl nuw (i32 ptrtoint ([2 x %node] addrspace(1)* @list to i32), i32 2))

define spir_kernel void @walk(%node addrspace(1)* nocapture readonly %from, %opencl.image2d_ro_t addrspace(1)* %image, float addrspace(1)* %out) {
  %link = getelementptr %node, %node addrspace(1)* %from, i32 0, i32 1
  %next = load %node addrspace(1)*, %node addrspace(1)* addrspace(1)* %link, align 4
  %floats = bitcast %node addrspace(1)* %next to float addrspace(1)*
  %value = load float, float addrspace(1)* %floats, align 4
  store float %value, float addrspace(1)* %out, align 4
  ret void
}
