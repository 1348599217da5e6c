; expect: 3 3 0 3 3 1
; work-items: 3
; A built-in variable is memory, and may be loaded as any type.
target triple = "spir64-unknown-unknown"
@__spirv_BuiltInWorkgroupSize = external addrspace(1) constant <3 x i64>
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %float = load float, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize
  store float %float, ptr addrspace(1) %out
  %words = load <2 x i32>, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store <2 x i32> %words, ptr addrspace(1) %second, align 4
  %bytes = load [4 x i8], ptr addrspace(1) @__spirv_BuiltInWorkgroupSize
  %fourth = getelementptr i32, ptr addrspace(1) %out, i32 3
  store [4 x i8] %bytes, ptr addrspace(1) %fourth
  %pair = load { i32, double }, ptr addrspace(1) @__spirv_BuiltInWorkgroupSize
  %x = extractvalue { i32, double } %pair, 0
  %y = extractvalue { i32, double } %pair, 1
  %fifth = getelementptr i32, ptr addrspace(1) %out, i32 4
  store i32 %x, ptr addrspace(1) %fifth
  %sixth = getelementptr i32, ptr addrspace(1) %out, i32 5
  store double %y, ptr addrspace(1) %sixth, align 4
  ret void
}
