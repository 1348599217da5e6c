; A masked gather through a vector of pointers never touches an inactive lane.
; expect: 3 99 7
declare <3 x i32> @llvm.masked.gather.v3i32.v3p1(<3 x ptr addrspace(1)>, i32, <3 x i1>, <3 x i32>)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %indices = load <3 x i32>, ptr addrspace(1) %in, align 4
  %pointers = getelementptr i64, ptr addrspace(1) %in, <3 x i32> %indices
  %active = icmp ne <3 x i32> %indices, splat (i32 2)
  %guarded = select <3 x i1> %active, <3 x ptr addrspace(1)> %pointers, <3 x ptr addrspace(1)> zeroinitializer
  %values = call <3 x i32> @llvm.masked.gather.v3i32.v3p1(<3 x ptr addrspace(1)> %guarded, i32 4, <3 x i1> %active, <3 x i32> splat (i32 99))
  store <3 x i32> %values, ptr addrspace(1) %out, align 4
  ret void
}
