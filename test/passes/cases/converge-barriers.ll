; opt --passes import-builtins,converge-barriers --target webgpu
; Some work-items may have left before the barrier, so the kernel becomes a loop whose barriers they all reach.
;> define spir_kernel void @k
;> switch i32
;> OpControlBarrier
;> OpControlBarrier
;> ret void
;> }
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32)

define spir_kernel void @k(ptr addrspace(1) %out, i64 %count) {
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %stays = icmp ult i64 %id, %count
  br i1 %stays, label %wait, label %end
wait:
  call spir_func void @_Z7barrierj(i32 1)
  store i64 %id, ptr addrspace(1) %out
  br label %end
end:
  ret void
}
