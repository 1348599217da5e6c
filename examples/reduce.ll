source_filename = "reduce.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @reduce(ptr addrspace(1) noundef readonly align 4 captures(none) %values, ptr addrspace(1) noundef writeonly align 4 captures(none) %sums, ptr addrspace(3) noundef align 4 captures(none) %partial) local_unnamed_addr #0 !kernel_arg_addr_space !3 !kernel_arg_access_qual !4 !kernel_arg_type !5 !kernel_arg_base_type !5 !kernel_arg_type_qual !6 {
entry:
  %call.i = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #3
  %conv.i = trunc i64 %call.i to i32
  %call1.i = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #3
  %arrayidx.i = getelementptr inbounds nuw float, ptr addrspace(1) %values, i64 %call1.i
  %0 = load float, ptr addrspace(1) %arrayidx.i, align 4
  %idxprom.i = and i64 %call.i, 4294967295
  %arrayidx2.i = getelementptr inbounds nuw float, ptr addrspace(3) %partial, i64 %idxprom.i
  store float %0, ptr addrspace(3) %arrayidx2.i, align 4
  %call3.i = tail call spir_func i64 @_Z14get_local_sizej(i32 noundef 0) #3
  %div31.i = lshr i64 %call3.i, 1
  %conv4.i = trunc i64 %div31.i to i32
  %cmp.not.i1 = icmp eq i32 %conv4.i, 0
  br i1 %cmp.not.i1, label %for.cond.cleanup.i, label %for.body.i

for.cond.cleanup.i:                               ; preds = %for.inc.i, %entry
  %cmp14.i = icmp eq i32 %conv.i, 0
  br i1 %cmp14.i, label %if.then16.i, label %__clang_ocl_kern_imp_reduce.exit

for.body.i:                                       ; preds = %for.inc.i, %entry
  %reach.0.i2 = phi i32 [ %div1332.i, %for.inc.i ], [ %conv4.i, %entry ]
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #4
  %cmp6.i = icmp ugt i32 %reach.0.i2, %conv.i
  br i1 %cmp6.i, label %if.then.i, label %for.inc.i

if.then.i:                                        ; preds = %for.body.i
  %add.i = add i32 %reach.0.i2, %conv.i
  %idxprom8.i = zext i32 %add.i to i64
  %arrayidx9.i = getelementptr inbounds nuw float, ptr addrspace(3) %partial, i64 %idxprom8.i
  %1 = load float, ptr addrspace(3) %arrayidx9.i, align 4
  %2 = load float, ptr addrspace(3) %arrayidx2.i, align 4
  %add12.i = fadd float %1, %2
  store float %add12.i, ptr addrspace(3) %arrayidx2.i, align 4
  br label %for.inc.i

for.inc.i:                                        ; preds = %if.then.i, %for.body.i
  %div1332.i = lshr i32 %reach.0.i2, 1
  %cmp.not.i = icmp eq i32 %div1332.i, 0
  br i1 %cmp.not.i, label %for.cond.cleanup.i, label %for.body.i

if.then16.i:                                      ; preds = %for.cond.cleanup.i
  %3 = load float, ptr addrspace(3) %partial, align 4
  %call18.i = tail call spir_func i64 @_Z12get_group_idj(i32 noundef 0) #3
  %arrayidx19.i = getelementptr inbounds nuw float, ptr addrspace(1) %sums, i64 %call18.i
  store float %3, ptr addrspace(1) %arrayidx19.i, align 4
  br label %__clang_ocl_kern_imp_reduce.exit

__clang_ocl_kern_imp_reduce.exit:                 ; preds = %if.then16.i, %for.cond.cleanup.i
  ret void
}

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z14get_local_sizej(i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent nounwind
declare dso_local spir_func void @_Z7barrierj(i32 noundef) local_unnamed_addr #2

; Function Attrs: convergent mustprogress nofree nounwind willreturn memory(none)
declare dso_local spir_func i64 @_Z12get_group_idj(i32 noundef) local_unnamed_addr #1

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent nounwind willreturn memory(none) }
attributes #4 = { convergent nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{i32 1, i32 1, i32 3}
!4 = !{!"none", !"none", !"none"}
!5 = !{!"float*", !"float*", !"float*"}
!6 = !{!"const", !"", !""}
