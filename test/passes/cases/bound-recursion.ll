; opt --passes bound-recursion
;> the recursion of count is deeper than 128 calls
;> call spir_func void @count.stack(i32 1, i32 %n
;> alloca [128 x i32]
;! call spir_func i32 @count
target triple = "spir64-unknown-unknown"

define spir_func i32 @count(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %end, label %more
more:
  %less = sub i32 %n, 1
  %rest = call spir_func i32 @count(i32 %less)
  %sum = add i32 %rest, %n
  ret i32 %sum
end:
  ret i32 0
}
