; A loop with two ways in, and a 24-bit counter: neither exists in Vulkan's SPIR-V.
target triple = "spir64-unknown-unknown"

define spir_kernel void @steps(ptr addrspace(1) %values) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %slot = getelementptr i32, ptr addrspace(1) %values, i64 %id
  %start = load i32, ptr addrspace(1) %slot
  %is.odd = trunc i32 %start to i1
  br i1 %is.odd, label %odd, label %even

odd:
  %a = phi i32 [ %start, %entry ], [ %half, %choose ]
  %a.count = phi i24 [ 0, %entry ], [ %count, %choose ]
  %triple = mul i32 %a, 3
  %up = add i32 %triple, 1
  %up.count = add i24 %a.count, 1
  br label %even

even:
  %b = phi i32 [ %start, %entry ], [ %up, %odd ], [ %half, %choose ]
  %b.count = phi i24 [ 0, %entry ], [ %up.count, %odd ], [ %count, %choose ]
  %half = lshr i32 %b, 1
  %count = add i24 %b.count, 1
  %is.done = icmp ule i32 %half, 1
  br i1 %is.done, label %done, label %choose

choose:
  %next.odd = trunc i32 %half to i1
  br i1 %next.odd, label %odd, label %even

done:
  %result = zext i24 %count to i32
  store i32 %result, ptr addrspace(1) %slot
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
