; Overflow flags and saturation at the limits of standard and odd widths.
; expect: 0 1 15 2147483648 -3 24
declare { i64, i1 } @llvm.smul.with.overflow.i64(i64, i64)
declare i5 @llvm.sadd.sat.i5(i5, i5)
declare i32 @llvm.sshl.sat.i32(i32, i32)
declare i32 @llvm.smul.fix.sat.i32(i32, i32, i32)
declare i32 @llvm.udiv.fix.i32(i32, i32, i32)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %two = call spir_func i32 @get(ptr addrspace(1) %in, i32 2)
  %long = zext i32 %two to i64
  %least = call { i64, i1 } @llvm.smul.with.overflow.i64(i64 %long, i64 -4611686018427387904)
  %least.flag = extractvalue { i64, i1 } %least, 1
  %r0 = zext i1 %least.flag to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %r0)
  %over = call { i64, i1 } @llvm.smul.with.overflow.i64(i64 %long, i64 4611686018427387904)
  %over.flag = extractvalue { i64, i1 } %over, 1
  %r1 = zext i1 %over.flag to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 %r1)
  %short = trunc i32 %two to i5
  %sum = call i5 @llvm.sadd.sat.i5(i5 %short, i5 14)
  %r2 = sext i5 %sum to i32
  call spir_func void @put(ptr addrspace(1) %out, i32 2, i32 %r2)
  %r3 = call i32 @llvm.sshl.sat.i32(i32 -1073741825, i32 %two)
  call spir_func void @put(ptr addrspace(1) %out, i32 3, i32 %r3)
  %r4 = call i32 @llvm.smul.fix.sat.i32(i32 %two, i32 -1536, i32 10)
  call spir_func void @put(ptr addrspace(1) %out, i32 4, i32 %r4)
  %r5 = call i32 @llvm.udiv.fix.i32(i32 3, i32 %two, i32 4)
  call spir_func void @put(ptr addrspace(1) %out, i32 5, i32 %r5)
  ret void
}
