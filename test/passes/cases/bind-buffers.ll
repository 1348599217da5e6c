; opt --passes describe-arguments,bind-buffers --target vulkan-portable
; A traced pointer steps through its buffer's variable. One that may be in either buffer is tested by its number.
;> @in = …addrspace(11) constant
;> @out = …addrspace(11) global
;> %third… = getelementptr float, ptr addrspace(11) %…, i64 2
;> load float, ptr addrspace(11) %third
;> icmp eq i32
;> load float, ptr addrspace(11)
;> load float, ptr addrspace(11)
;> store float %sum, ptr addrspace(11)
;! load float, ptr addrspace(1) %
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
  %third = getelementptr float, ptr addrspace(1) %in, i64 2
  %first = load float, ptr addrspace(1) %third
  %odd = trunc i32 %n to i1
  %either = select i1 %odd, ptr addrspace(1) %in, ptr addrspace(1) %out
  %second = load float, ptr addrspace(1) %either
  %sum = fadd float %first, %second
  store float %sum, ptr addrspace(1) %out
  ret void
}
