; opt --passes merge-accesses --target vulkan1.3
; The pair of loads is aligned to 8 if the buffer is, and the stores are by their own word. The third load shares the
; pair's address. The index of the fourth may have wrapped.
;> 'conditions':[{'argument':0,'multiple':8}]
;> load <2 x float>, ptr addrspace(1) %…, align 4, !volute.aligned
;> getelementptr i8, ptr addrspace(1) %…, i32 40
;> %d = load float, ptr addrspace(1) %wrapped.at
;> store <2 x float> %…, align 8
;! store float
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
  %even = shl nsw i32 %n, 1
  %odd = or i32 %even, 1
  %far = add nsw i32 %even, 10
  %wrapped = add i32 %even, 2
  %even.at = getelementptr float, ptr addrspace(1) %in, i32 %even
  %odd.at = getelementptr float, ptr addrspace(1) %in, i32 %odd
  %far.at = getelementptr float, ptr addrspace(1) %in, i32 %far
  %wrapped.at = getelementptr float, ptr addrspace(1) %in, i32 %wrapped
  %a = load float, ptr addrspace(1) %even.at
  %b = load float, ptr addrspace(1) %odd.at
  %c = load float, ptr addrspace(1) %far.at
  %d = load float, ptr addrspace(1) %wrapped.at
  %ab = fadd float %a, %b
  %cd = fadd float %c, %d
  %first = getelementptr float, ptr addrspace(1) %out, i32 %n
  %second = getelementptr float, ptr addrspace(1) %first, i32 1
  store float %ab, ptr addrspace(1) %first, align 8
  store float %cd, ptr addrspace(1) %second
  ret void
}
