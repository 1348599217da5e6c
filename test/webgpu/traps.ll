; What WGSL refuses as a constant expression, or means otherwise than LLVM does.
target triple = "spir64"

@limits = addrspace(2) constant [3 x float] [float 0x7FF0000000000000, float -0.0, float 1.5]

define spir_kernel void @constants(ptr addrspace(1) %out, i32 %n) {
entry:
  %never = icmp eq i32 %n, 77
  br i1 %never, label %undefined, label %defined
undefined:
  %quotient = udiv i32 %n, 0
  %shifted = shl i32 %quotient, 40
  store i32 %shifted, ptr addrspace(1) %out
  ret void
defined:
  %huge = fmul float 0x47EFFFFFE0000000, 2.0
  store float %huge, ptr addrspace(1) %out
  %at = getelementptr float, ptr addrspace(2) @limits, i32 %n
  %entry.value = load float, ptr addrspace(2) %at
  %p1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store float %entry.value, ptr addrspace(1) %p1
  %negative = sub i32 %n, 8
  %remainder = srem i32 %negative, 4
  %p2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %remainder, ptr addrspace(1) %p2
  %bits = or i32 %n, 2143289344
  %nan = bitcast i32 %bits to float
  %differs = fcmp une float %nan, 1.0
  %least = call float @llvm.minnum.f32(float 2.0, float %nan)
  %picked = select i1 %differs, float %least, float 0.0
  %p3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  store float %picked, ptr addrspace(1) %p3
  ret void
}

; A case that leaves the loop, where WGSL's own `break` would leave only the switch.
define spir_kernel void @leaving(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %again]
  %sum = phi i32 [0, %entry], [%more, %again]
  switch i32 %i, label %again [i32 1, label %one  i32 2, label %two  i32 5, label %done]
one:
  store i32 %i, ptr addrspace(1) %out
  br label %again
two:
  br label %again
again:
  %step = phi i32 [1, %loop], [10, %one], [100, %two]
  %more = add i32 %sum, %step
  %next = add i32 %i, %n
  br label %loop
done:
  %p1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %sum, ptr addrspace(1) %p1
  ret void
}

; Each phi takes the other's old value.
define spir_kernel void @swapping(ptr addrspace(1) %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %a = phi i32 [1, %entry], [%b, %loop]
  %b = phi i32 [2, %entry], [%a, %loop]
  %next = add i32 %i, %n
  %again = icmp ult i32 %next, 4
  br i1 %again, label %loop, label %done
done:
  store i32 %a, ptr addrspace(1) %out
  %p1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %b, ptr addrspace(1) %p1
  ret void
}

define spir_kernel void @rounding(ptr addrspace(1) %out, i32 %n) {
  %whole = uitofp i32 %n to float
  %x = fmul float %whole, 2.75
  %raised = fadd float %x, 0x4168000000000000
  %rounded = fsub float %raised, 0x4168000000000000
  store float %rounded, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @specialized(ptr addrspace(1) %out, i32 %n) {
  %factor = call i32 @_Z20__spirv_SpecConstantii(i32 1, i32 -2)
  %product = mul i32 %factor, 2147483647
  store i32 %product, ptr addrspace(1) %out
  ret void
}

; Arithmetic on the group's size, which is an override.
define spir_kernel void @sized(ptr addrspace(1) %out, i32 %n) {
  %wide = call i64 @_Z14get_local_sizej(i32 0)
  %size = trunc i64 %wide to i32
  %less = add i32 %size, -2
  %sum = add i32 %less, %n
  %product = mul i32 %sum, %less
  store i32 %less, ptr addrspace(1) %out
  %p1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %product, ptr addrspace(1) %p1
  ret void
}

declare i64 @_Z14get_local_sizej(i32)
declare float @llvm.minnum.f32(float, float)
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
