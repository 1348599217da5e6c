; A little of everything that both back ends compile.
target triple = "spir64"

%item = type { i8, float, [2 x i16] }

@table = internal addrspace(2) constant [4 x i32] [i32 3, i32 1, i32 4, i32 1], align 4
@tile = internal addrspace(3) global [64 x float] undef, align 4

define internal spir_func float @weigh(ptr byval(%item) align 4 %item, i32 %n) {
entry:
  %field = getelementptr inbounds %item, ptr %item, i64 0, i32 1
  %weight = load float, ptr %field, align 4
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %more, %loop ]
  %more = call float @llvm.fmuladd.f32(float %sum, float 0.5, float %weight)
  %next = add nuw i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done, !llvm.loop !1

done:
  ret float %more
}

define spir_kernel void @items(ptr addrspace(1) align 4 %items, ptr addrspace(1) %out, i32 %n) !reqd_work_group_size !0 {
entry:
  %copy = alloca %item, align 4
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %source = getelementptr inbounds %item, ptr addrspace(1) %items, i64 %id
  call void @llvm.memcpy.p0.p1.i64(ptr align 4 %copy, ptr addrspace(1) align 4 %source, i64 12, i1 false)
  %weight = call spir_func float @weigh(ptr byval(%item) align 4 %copy, i32 %n)
  %slot = getelementptr [64 x float], ptr addrspace(3) @tile, i64 0, i64 %id
  store float %weight, ptr addrspace(3) %slot, align 4
  call spir_func void @_Z7barrierj(i32 1)
  switch i32 %n, label %done [
    i32 1, label %first
    i32 2, label %second
  ]

first:
  %shared = load float, ptr addrspace(3) @tile, align 4
  %root = call spir_func float @_Z4sqrtf(float %shared)
  br label %done

second:
  %entry.address = getelementptr i32, ptr addrspace(2) @table, i64 %id
  %whole = load i32, ptr addrspace(2) %entry.address, align 4
  %converted = sitofp i32 %whole to float
  br label %done

done:
  %result = phi float [ 1.0, %entry ], [ %root, %first ], [ %converted, %second ]
  store float %result, ptr addrspace(1) %out, align 4
  ret void
}

define spir_kernel void @bits(ptr addrspace(1) %data, i64 %wide, <2 x i16> %pair) {
  %scratch = alloca [8 x i32], align 4
  %vector = load <4 x i32>, ptr addrspace(1) %data, align 16
  %negative = icmp slt <4 x i32> %vector, zeroinitializer
  %mask = bitcast <4 x i1> %negative to i4
  %index = zext i4 %mask to i32
  %swapped = shufflevector <4 x i32> %vector, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  store <4 x i32> %swapped, ptr %scratch, align 4
  %cell = getelementptr i32, ptr %scratch, i32 %index
  %picked = load i32, ptr %cell, align 4
  %checked = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %picked, i32 %index)
  %carry = extractvalue { i32, i1 } %checked, 1
  %half = extractelement <2 x i16> %pair, i32 1
  %extended = sext i16 %half to i32
  %shifted = lshr i64 %wide, 7
  %narrow = trunc i64 %shifted to i32
  %amount = select i1 %carry, i32 %extended, i32 %narrow
  %generic = addrspacecast ptr addrspace(1) %data to ptr addrspace(4)
  %old = atomicrmw add ptr addrspace(4) %generic, i32 %amount monotonic, align 4
  %swap = cmpxchg ptr addrspace(1) %data, i32 %old, i32 0 seq_cst monotonic, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func void @_Z7barrierj(i32)
declare spir_func float @_Z4sqrtf(float)
declare float @llvm.fmuladd.f32(float, float, float)
declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)

!0 = !{i32 64, i32 1, i32 1}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.disable"}
