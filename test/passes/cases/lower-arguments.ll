; opt --passes lower-arguments --target vulkan1.3
;> @arguments = external addrspace(13) global [12 x i8]
;> define spir_kernel void @k() …{'name':'out','kind':'buffer','offset':0},{'name':'n','kind':'value','type':'i32','size':4,'offset':8}
;> load ptr addrspace(1), ptr addrspace(13) @arguments
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  store i32 %n, ptr addrspace(1) %out
  ret void
}
