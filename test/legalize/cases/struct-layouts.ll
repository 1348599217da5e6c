; Packed structs, and members that SPIR-V has no type for, keep their offsets.
; expect: 70000 55 7
%packed = type <{ i8, i32 }>
%mixed = type { i1, <5 x i32>, i96 }

@table = internal addrspace(2) constant [2 x %packed] [%packed <{ i8 1, i32 1000 }>, %packed <{ i8 2, i32 70000 }>]
@mixed = internal addrspace(2) constant %mixed { i1 true, <5 x i32> <i32 1, i32 2, i32 3, i32 4, i32 55>, i96 129127208515966861312 }

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %one = call spir_func i32 @get(ptr addrspace(1) %in, i32 1)
  %value = getelementptr [2 x %packed], ptr addrspace(2) @table, i32 0, i32 %one, i32 1
  %r0 = load i32, ptr addrspace(2) %value, align 1
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %r0)
  %offset = mul i32 %one, 32
  %lanes = getelementptr i8, ptr addrspace(2) @mixed, i32 %offset
  %fifth = getelementptr i32, ptr addrspace(2) %lanes, i32 4
  %r1 = load i32, ptr addrspace(2) %fifth
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 %r1)
  %whole = load %mixed, ptr addrspace(2) @mixed
  %wide = extractvalue %mixed %whole, 2
  %high = lshr i96 %wide, 64
  %r2 = trunc i96 %high to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 2, i32 %r2)
  ret void
}
