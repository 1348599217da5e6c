; opt --passes lower-pointers --target vulkan1.3
; A local pointer is an index into its array, and a global one an address.
;> select i1 %odd, i32 0, i32 2
;> getelementptr float, ptr addrspace(3) @tile…, i32 %
;> inttoptr i64 %… to ptr addrspace(1), !volute.pointee !{float poison}
;! select i1 %odd, ptr
target triple = "spir64-unknown-unknown"

@tile = internal addrspace(3) global [4 x float] undef

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %odd = trunc i32 %n to i1
  %third = getelementptr float, ptr addrspace(3) @tile, i64 2
  %chosen = select i1 %odd, ptr addrspace(3) @tile, ptr addrspace(3) %third
  %value = load float, ptr addrspace(3) %chosen
  store float %value, ptr addrspace(1) %out
  ret void
}
