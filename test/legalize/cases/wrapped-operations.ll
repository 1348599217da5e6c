; Predicated, constrained and matrix intrinsics are their plain operations.
; expect: 116 1 17 1 3 0
declare <4 x i32> @llvm.vp.udiv.v4i32(<4 x i32>, <4 x i32>, <4 x i1>, i32)
declare i32 @llvm.vp.reduce.add.v4i32(i32, <4 x i32>, <4 x i1>, i32)
declare float @llvm.experimental.constrained.uitofp.f32.i32(i32, metadata, metadata)
declare i1 @llvm.experimental.constrained.fcmp.f32(float, float, metadata, metadata)
declare <4 x i32> @llvm.matrix.transpose.v4i32(<4 x i32>, i32, i32)
declare <4 x i32> @llvm.matrix.multiply.v4i32.v4i32.v4i32(<4 x i32>, <4 x i32>, i32, i32, i32)
declare void @llvm.masked.compressstore.v4i32(<4 x i32>, ptr addrspace(1), <4 x i1>)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %v = load <4 x i32>, ptr addrspace(1) %in, align 4
  %divisors = sub <4 x i32> splat (i32 4), %v
  %quotients = call <4 x i32> @llvm.vp.udiv.v4i32(<4 x i32> splat (i32 12), <4 x i32> %divisors, <4 x i1> splat (i1 true), i32 3)
  %r0 = call i32 @llvm.vp.reduce.add.v4i32(i32 100, <4 x i32> %quotients, <4 x i1> <i1 true, i1 false, i1 true, i1 true>, i32 3)
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %r0)
  %f = call float @llvm.experimental.constrained.uitofp.f32.i32(i32 %r0, metadata !"round.dynamic", metadata !"fpexcept.strict")
  %less = call i1 @llvm.experimental.constrained.fcmp.f32(float %f, float 117.0, metadata !"olt", metadata !"fpexcept.strict")
  %r1 = zext i1 %less to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 %r1)
  %transposed = call <4 x i32> @llvm.matrix.transpose.v4i32(<4 x i32> %v, i32 2, i32 2)
  %product = call <4 x i32> @llvm.matrix.multiply.v4i32.v4i32.v4i32(<4 x i32> %transposed, <4 x i32> %divisors, i32 2, i32 2, i32 2)
  %rest = getelementptr i32, ptr addrspace(1) %out, i32 2
  call void @llvm.masked.compressstore.v4i32(<4 x i32> %product, ptr addrspace(1) align 4 %rest, <4 x i1> <i1 false, i1 true, i1 true, i1 true>)
  ret void
}
