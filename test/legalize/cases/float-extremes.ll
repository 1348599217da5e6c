; Each flavour of minimum treats NaN and the two zeros in its own way; conversions saturate.
; expect: 1 2 2147483648 0 2147483647 -148
declare float @llvm.maximum.f32(float, float)
declare float @llvm.minimum.f32(float, float)
declare float @llvm.minimumnum.f32(float, float)
declare i1 @llvm.is.fpclass.f32(float, i32)
declare i32 @llvm.fptosi.sat.i32.f32(float)
declare { float, i32 } @llvm.frexp.f32.i32(float)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %one = call spir_func i32 @get(ptr addrspace(1) %in, i32 1)
  %nan.bits = sub i32 2143289345, %one
  %nan = bitcast i32 %nan.bits to float
  %sign = shl i32 %one, 31
  %minus.zero = bitcast i32 %sign to float
  %spread = call float @llvm.maximum.f32(float 2.0, float %nan)
  %is.nan = call i1 @llvm.is.fpclass.f32(float %spread, i32 3)
  %r0 = zext i1 %is.nan to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %r0)
  %ignored = call float @llvm.minimumnum.f32(float %nan, float 2.0)
  %r1 = fptoui float %ignored to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 %r1)
  %low = call float @llvm.minimum.f32(float 0.0, float %minus.zero)
  %r2 = bitcast float %low to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 2, i32 %r2)
  %r3 = call i32 @llvm.fptosi.sat.i32.f32(float %nan)
  call spir_func void @put(ptr addrspace(1) %out, i32 3, i32 %r3)
  %huge = fmul float %ignored, 1073741824.0
  %r4 = call i32 @llvm.fptosi.sat.i32.f32(float %huge)
  call spir_func void @put(ptr addrspace(1) %out, i32 4, i32 %r4)
  %subnormal = bitcast i32 %one to float
  %parts = call { float, i32 } @llvm.frexp.f32.i32(float %subnormal)
  %r5 = extractvalue { float, i32 } %parts, 1
  call spir_func void @put(ptr addrspace(1) %out, i32 5, i32 %r5)
  ret void
}
