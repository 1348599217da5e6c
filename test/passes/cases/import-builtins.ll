; opt --passes import-builtins
;> BuiltIn.GlobalInvocationId <3 x i64> ()
;> %larger = OpenCL.std.fmax float (float %x, float 1.0)
;> OpControlBarrier void (i32 2, i32 2, i32 272)
;! call spir_func
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func float @_Z4fmaxff(float, float)
declare spir_func void @_Z7barrierj(i32)

define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %larger = call spir_func float @_Z4fmaxff(float %x, float 1.0)
  call spir_func void @_Z7barrierj(i32 1)
  %at = getelementptr float, ptr addrspace(1) %out, i64 %id
  store float %larger, ptr addrspace(1) %at
  ret void
}
