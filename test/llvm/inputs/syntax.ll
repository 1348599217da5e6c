; Each form of syntax that the readers keep, valid for LLVM 22.
source_filename = "d\C3\A9j\C3\A0 vu.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64"

module asm "first"
module asm "second"

%pair = type { i32, %"inner type" }
%"inner type" = type <{ i8, [2 x half] }>
%hidden = type opaque
%0 = type { ptr addrspace(1), {} }

$shared = comdat any

@text = private unnamed_addr addrspace(2) constant [6 x i8] c"a\22\5C\FF\0A\00", align 1
@numbers = addrspace(1) global { i1, i7, i64, i64, i64, i128, i200 } { i1 true, i7 -3, i64 -9223372036854775808, i64 9007199254740993, i64 4294967296, i128 -170141183460469231731687303715884105727, i200 u0xFFFFFFFFFFFFFFFFFFFFFFFFF }
@floats = weak_odr addrspace(1) global { half, bfloat, float, float, float, double, double } { half 0xH7C01, bfloat 0xR3F80, float -0.0, float 0x7FF4000020000000, float 0x36A0000000000000, double 1.0e+300, double 0xFFF0000000000000 }, section "data", !spirv.Decorations !3
@wide = internal addrspace(1) global { fp128, x86_fp80 } { fp128 0xL00000000000000013FFF000000000000, x86_fp80 0xK3FFF8000000000000001 }
@lists = addrspace(1) global { [2 x i16], [2 x i64], <2 x float>, <3 x i8>, [2 x double] } { [2 x i16] [i16 -1, i16 2], [2 x i64] [i64 -1, i64 2], <2 x float> <float 1.5, float poison>, <3 x i8> splat (i8 7), [2 x double] [double 1.0, double 2.0] }
@shared = linkonce_odr addrspace(1) global %pair zeroinitializer, comdat, align 16 #1
@0 = addrspace(1) global %0 { ptr addrspace(1) getelementptr inbounds (i8, ptr addrspace(1) @shared, i64 4), {} undef }
@difference = addrspace(1) global i64 sub (i64 ptrtoint (ptr addrspace(1) @0 to i64), i64 ptrtoint (ptr addrspace(1) @later to i64))
@later = external addrspace(1) global %hidden
@setByHost = addrspace(1) externally_initialized constant i32 0
@generic = addrspace(1) global ptr addrspace(4) addrspacecast (ptr addrspace(1) @shared to ptr addrspace(4))

@other = internal alias %pair, ptr addrspace(1) @shared
@part = alias i8, getelementptr (i8, ptr addrspace(1) @shared, i64 1)
@cast = alias i8, addrspacecast (ptr addrspace(1) @shared to ptr addrspace(4))

define spir_func zeroext i8 @arithmetic(i32 noundef range(i32 0, 9) %a, float nofpclass(nan) %x, <4 x i32> %v, i8 signext %0) #0 {
  %2 = add nuw nsw i32 %a, 1
  %"odd name" = udiv exact i32 %2, 3
  %or = or disjoint i32 %"odd name", -2147483648
  %shift = ashr exact <4 x i32> %v, splat (i32 1)
  %f = fmul fast float %x, 2.5
  %g = frem nnan arcp contract float %f, %x, !fpmath !4
  %h = fneg ninf nsz afn reassoc float %g
  %wide = fpext nnan float %h to double
  %z = zext nneg i32 %or to i64
  %t = trunc nuw i64 %z to i8
  %c = icmp samesign ult i8 %t, %0
  %d = fcmp nsz une double %wide, 0.0
  %s = select nnan i1 %c, float %f, float %h
  %frozen = freeze i1 %d
  %lane = extractelement <4 x i32> %shift, i64 1
  %put = insertelement <4 x i32> poison, i32 %lane, i8 %t
  %mixed = shufflevector <4 x i32> %put, <4 x i32> %v, <3 x i32> <i32 7, i32 poison, i32 0>
  %whole = insertvalue %pair undef, half 1.0, 1, 1, 0
  %member = extractvalue %pair %whole, 1, 0
  ret i8 %member
}

define internal void @memory(ptr byval(%pair) align 8 %in, ptr addrspace(1) noalias readonly captures(none) dereferenceable(8) %p, ptr captures(address) initializes((0, 4), (8, 12)) %q, i64 %n) {
entry:
  %one = alloca %pair, align 4096
  %many = alloca i16, i64 %n, align 2
  %same = bitcast ptr %one to ptr
  %field = getelementptr inbounds nuw %pair, ptr %same, i64 0, i32 1, i32 1, i64 %n
  %lanes = getelementptr i32, ptr %q, <2 x i64> <i64 0, i64 1>
  %address = ptrtoaddr ptr %field to i64
  %value = load volatile i32, ptr addrspace(1) %p, align 1, !nontemporal !5, !tbaa !8
  store i32 %value, ptr %q, align 4
  %seen = load atomic i32, ptr %q syncscope("workgroup") acquire, align 4
  store atomic volatile i32 %seen, ptr %q syncscope("singlethread") release, align 4
  %swap = cmpxchg weak volatile ptr %q, i32 1, i32 %seen acq_rel monotonic, align 8
  %old = atomicrmw volatile uinc_wrap ptr %q, i32 9 syncscope("device") seq_cst, align 4
  %sum = atomicrmw fmaximum ptr %q, float 1.0 monotonic, align 4
  fence syncscope("workgroup") acq_rel
  ret void
}

define spir_kernel void @flow(i32 %n, ptr %callee, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) !reqd_work_group_size !6 {
entry:
  br label %late

early:
  %i = phi i32 [ %start, %late ], [ %start, %late ], [ %next, %early ]
  %next = add i32 %i, %start
  %again = icmp slt i32 %next, %n
  br i1 %again, label %early, label %calls, !llvm.loop !1

late:
  %start = mul i32 %n, 2
  switch i32 %n, label %early [
    i32 -1, label %early
    i32 4, label %never
  ]

never:
  unreachable

calls:
  %count = tail call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) nonnull @text, i32 %next, double 1.0) #2
  %indirect = call fast float %callee(float 1.0)
  %mismatched = call i64 @printf()
  %written = call i32 asm sideeffect "mov $0, $1", "=r,r"(i32 %count)
  call void @memory(ptr byval(%pair) align 8 null, ptr addrspace(1) @other, ptr null, i64 0) [ "hint"(i32 1) ]
  ret void
}

define void @exceptions(ptr %target) personality ptr @printf {
  %item = va_arg ptr %target, i32
  invoke void @reads() to label %fine unwind label %pad

fine:
  callbr void asm "", "!i"() to label %jump [label %done]

jump:
  indirectbr ptr %target, [label %done]

pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null
  resume { ptr, i32 } %caught

done:
  ret void
}

declare !note !5 spir_func i32 @printf(ptr addrspace(2), ...)
declare void @reads() memory(read, inaccessiblemem: none) "key"="value" "bare"
declare void @writes() memory(argmem: write)
declare extern_weak void @changes() memory(read, argmem: readwrite)

attributes #0 = { mustprogress noinline optnone convergent memory(none) uwtable(sync) alignstack=8 "target-cpu"="generic" }
attributes #1 = { "sycl-unique-id"="x" }
attributes #2 = { nounwind }

!named = !{!0, !6}

!0 = !{ptr @flow, !"text", null, !{i1 false}, float 1.0}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.count", i32 4}
!3 = !{!7}
!4 = !{float 2.5}
!5 = !{i32 1}
!6 = !{i32 8, i32 1, i32 1}
!7 = !{i32 44, i32 16}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"root"}
