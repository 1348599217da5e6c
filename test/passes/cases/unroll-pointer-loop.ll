; opt --passes unroll-loops
; C++ walks an array with a pointer, and tests before each round.
;> mul i32 %n, 3
;> mul i32 7, 3
;! alloca
;! phi
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
entry:
  %array = alloca [2 x i32]
  %second = getelementptr i32, ptr %array, i32 1
  %end = getelementptr i32, ptr %array, i32 2
  store i32 %n, ptr %array
  store i32 7, ptr %second
  br label %test
test:
  %at = phi ptr [ %array, %entry ], [ %next, %body ]
  %again = icmp ne ptr %at, %end
  br i1 %again, label %body, label %exit
body:
  %value = load i32, ptr %at
  %triple = mul i32 %value, 3
  store volatile i32 %triple, ptr addrspace(1) %out
  %next = getelementptr i32, ptr %at, i32 1
  br label %test
exit:
  ret void
}
