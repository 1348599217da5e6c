; opt --passes make-selects
; The sum is cheap and harmless. The division may fault, so its branch stays.
;> %more = add i32 %n, 1
;> select i1 %small, i32 %more, i32 %n
;> br i1 %nonzero
;! br i1 %small
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %small = icmp slt i32 %n, 8
  br i1 %small, label %add, label %added
add:
  %more = add i32 %n, 1
  br label %added
added:
  %count = phi i32 [ %more, %add ], [ %n, %entry ]
  %nonzero = icmp ne i32 %count, 0
  br i1 %nonzero, label %divide, label %exit
divide:
  %share = udiv i32 100, %count
  br label %exit
exit:
  %result = phi i32 [ %share, %divide ], [ 0, %added ]
  store i32 %result, ptr addrspace(1) %out
  ret void
}
