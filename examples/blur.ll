source_filename = "blur.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @blur(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %target) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !5 !kernel_arg_type_qual !6 {
entry:
  %call.i = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #4
  %call1.i = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 1) #4
  %0 = insertelement <2 x i64> poison, i64 %call.i, i64 0
  %1 = insertelement <2 x i64> %0, i64 %call1.i, i64 1
  %2 = trunc <2 x i64> %1 to <2 x i32>
  %3 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #5
  %add.i = add <2 x i32> %2, splat (i32 -1)
  %call13.i = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %3, <2 x i32> noundef %add.i) #6
  %add14.i = fadd <4 x float> %call13.i, zeroinitializer
  %4 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #5
  %add.i.1 = add <2 x i32> %2, <i32 0, i32 -1>
  %call13.i.1 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %4, <2 x i32> noundef %add.i.1) #6
  %add14.i.1 = fadd <4 x float> %add14.i, %call13.i.1
  %5 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #5
  %add.i.2 = add <2 x i32> %2, <i32 1, i32 -1>
  %call13.i.2 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %5, <2 x i32> noundef %add.i.2) #6
  %add14.i.2 = fadd <4 x float> %add14.i.1, %call13.i.2
  %6 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #5
  %add.i.16 = add <2 x i32> %2, <i32 -1, i32 0>
  %call13.i.17 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %6, <2 x i32> noundef %add.i.16) #6
  %add14.i.18 = fadd <4 x float> %add14.i.2, %call13.i.17
  %7 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #5
  %call13.i.1.1 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %7, <2 x i32> noundef %2) #6
  %add14.i.1.1 = fadd <4 x float> %add14.i.18, %call13.i.1.1
  %8 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #5
  %add.i.2.1 = add <2 x i32> %2, <i32 1, i32 0>
  %call13.i.2.1 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %8, <2 x i32> noundef %add.i.2.1) #6
  %add14.i.2.1 = fadd <4 x float> %add14.i.1.1, %call13.i.2.1
  %9 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #5
  %add.i.210 = add <2 x i32> %2, <i32 -1, i32 1>
  %call13.i.211 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %9, <2 x i32> noundef %add.i.210) #6
  %add14.i.212 = fadd <4 x float> %add14.i.2.1, %call13.i.211
  %10 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #5
  %add.i.1.2 = add <2 x i32> %2, <i32 0, i32 1>
  %call13.i.1.2 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %10, <2 x i32> noundef %add.i.1.2) #6
  %add14.i.1.2 = fadd <4 x float> %add14.i.212, %call13.i.1.2
  %11 = tail call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 18) #5
  %add.i.2.2 = add <2 x i32> %2, splat (i32 1)
  %call13.i.2.2 = tail call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %source, target("spirv.Sampler") %11, <2 x i32> noundef %add.i.2.2) #6
  %add14.i.2.2 = fadd <4 x float> %add14.i.1.2, %call13.i.2.2
  %div.i = fdiv <4 x float> %add14.i.2.2, splat (float 9.000000e+00), !fpmath !7
  tail call spir_func void @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %target, <2 x i32> noundef %2, <4 x float> noundef %div.i) #7
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(read)
declare dso_local spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x i32> noundef) local_unnamed_addr #2

declare dso_local spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32) local_unnamed_addr

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z12write_imagef14ocl_image2d_woDv2_iDv4_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1), <2 x i32> noundef, <4 x float> noundef) local_unnamed_addr #3

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { convergent mustprogress nofree nounwind willreturn memory(read) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { convergent nounwind willreturn memory(none) }
attributes #5 = { nounwind }
attributes #6 = { convergent nounwind willreturn memory(read) }
attributes #7 = { convergent nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{i32 1, i32 1}
!4 = !{!"read_only", !"write_only"}
!5 = !{!"image2d_t", !"image2d_t"}
!6 = !{!"", !""}
!7 = !{float 2.500000e+00}
