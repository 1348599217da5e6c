; Vectors of seven lanes and of one, indexed at run time; the word after a store stays as it was.
; expect: 6 85 600 120 200 0 121
declare i32 @llvm.vector.reduce.add.v7i32(<7 x i32>)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %six = call spir_func i32 @get(ptr addrspace(1) %in, i32 6)
  %v = load <7 x i32>, ptr addrspace(1) %in, align 4
  %w = insertelement <7 x i32> %v, i32 100, i32 %six
  %turned = shufflevector <7 x i32> %w, <7 x i32> %v, <5 x i32> <i32 6, i32 13, i32 0, i32 4, i32 9>
  %quotients = udiv <5 x i32> splat (i32 600), %turned
  store <5 x i32> %quotients, ptr addrspace(1) %out, align 4
  %total = call i32 @llvm.vector.reduce.add.v7i32(<7 x i32> %w)
  %single = bitcast i32 %total to <1 x i32>
  %seventh = getelementptr i32, ptr addrspace(1) %out, i32 6
  store <1 x i32> %single, ptr addrspace(1) %seventh, align 4
  ret void
}
