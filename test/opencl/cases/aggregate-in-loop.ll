; expect: 3000000
; A struct built in a long loop must take no new stack each time round.
define internal spir_func i32 @step({ i32, [2 x i64] } %state) noinline optnone {
  %n = extractvalue { i32, [2 x i64] } %state, 0
  %next = add i32 %n, 1
  ret i32 %next
}

define spir_kernel void @k(ptr addrspace(1) %out, i32 %one) {
entry:
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %half = insertvalue { i32, [2 x i64] } poison, i32 %n, 0
  %state = insertvalue { i32, [2 x i64] } %half, [2 x i64] [i64 1, i64 2], 1
  %next = call spir_func i32 @step({ i32, [2 x i64] } %state)
  %again = icmp ult i32 %next, 3000000
  br i1 %again, label %loop, label %end, !llvm.loop !0
end:
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %next)
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
