; opt --passes import-nvptx,import-builtins,require-warp-size,lower-warps --target vulkan-portable
; Every work-item reaches the shuffle, so it is an exchange through local memory, and the kernel is not cut.
;> store i32 %id, ptr addrspace(3)
;> OpControlBarrier
;> load i32, ptr addrspace(3)
;> OpControlBarrier
;! Warp.
;! switch
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %out, i32 %id) {
  %read = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %id, i32 3, i32 31)
  store i32 %read, ptr addrspace(1) %out
  ret void
}
