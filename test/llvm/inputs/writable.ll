; Each kind of record that the bitcode writer has.
source_filename = "größe.cl"
target triple = "spir64-unknown-unknown"

%pair = type { i32, <3 x float> }
%packed = type <{ i8, i64 }>
%hidden = type opaque

@bytes = private addrspace(2) constant [4 x i8] c"a\00\FFb", section "names", align 1
@wide = addrspace(1) global [3 x i128] [i128 -1, i128 18446744073709551616, i128 -170141183460469231731687303715884105728]
@least = weak_odr addrspace(1) global i64 -9223372036854775808, !note !1
@floats = internal addrspace(1) global { half, bfloat, double, fp128 } { half 0xH3C00, bfloat 0xR3F80, double -0.0, fp128 0xL00000000000000013FFF000000000000 }
@inner = addrspace(1) global ptr addrspace(2) getelementptr inbounds ([4 x i8], ptr addrspace(2) @bytes, i64 0, i64 2)
@number = addrspace(1) global i64 add (i64 ptrtoint (ptr addrspace(1) @wide to i64), i64 8)
@empty = addrspace(3) global %packed poison
@outside = external addrspace(1) global %hidden
@other = alias i64, ptr addrspace(1) @least

declare spir_func i32 @printf(ptr addrspace(2), ...)
declare spir_func void @take(ptr byval(%pair) align 16, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0))

define spir_func float @arithmetic(i32 signext %a, float %x, <4 x i16> %lanes) alwaysinline "key"="value" {
  %sum = add nsw i32 %a, -7
  %exact = lshr exact i32 %sum, 1
  %negated = fneg nnan float %x
  %product = fmul contract float %negated, 1.5
  %less = fcmp olt float %product, %x
  %whole = sitofp i32 %exact to float
  %frozen = freeze float %whole
  %chosen = select i1 %less, float %frozen, float %x
  %mixed = shufflevector <4 x i16> %lanes, <4 x i16> zeroinitializer, <2 x i32> <i32 5, i32 poison>
  %lane = extractelement <2 x i16> %mixed, i32 0
  %put = insertelement <4 x i16> %lanes, i16 %lane, i64 3
  %made = insertvalue %pair undef, i32 %sum, 0
  %part = extractvalue %pair %made, 1
  ret float %chosen
}

define spir_kernel void @flow(ptr addrspace(1) noalias %out, i32 %n) !reqd_work_group_size !0 {
entry:
  %slot = alloca %pair, i32 2, align 16
  br label %head
later:
  %ahead = mul i32 %next, %next
  store volatile i32 %ahead, ptr addrspace(1) %out, align 4, !note !1
  %printed = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @bytes, i32 %ahead)
  %copy = call i32 asm sideeffect "mov $0, $1", "=r,r"(i32 %printed)
  ret void
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ], [ %next, %head ]
  %next = add i32 %i, 1
  %place = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %i
  %old = atomicrmw umax ptr addrspace(1) %place, i32 %n syncscope("workgroup") acq_rel, align 4
  %tried = cmpxchg weak ptr addrspace(1) %place, i32 %old, i32 1 seq_cst acquire, align 4
  %seen = load atomic i32, ptr addrspace(1) %place monotonic, align 4
  store atomic i32 %seen, ptr addrspace(1) %out release, align 4
  fence syncscope("singlethread") seq_cst
  switch i32 %seen, label %later [ i32 1, label %head
                                   i32 2, label %head
                                   i32 3, label %never ], !llvm.loop !2
never:
  unreachable
}

!list = !{!0, !1}
!0 = !{i32 8, i32 1, i32 1}
!1 = !{!"text", null, ptr @flow, !0}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.disable"}
