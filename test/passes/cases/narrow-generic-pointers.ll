; opt --passes narrow-generic-pointers
; A pointer that walks through one buffer is global all the way. One that may be either stays generic.
;> %p = phi ptr addrspace(1) [ %out, %entry ], [ %next, %loop ]
;> store i32 1, ptr addrspace(1) %p
;> %next = getelementptr i32, ptr addrspace(1) %p, i64 1
;> %either = select i1 %more, ptr addrspace(4)
;> store i32 2, ptr addrspace(4) %either
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global i32 undef

define ptx_kernel void @k(ptr %out, ptr %end) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %out, %entry ], [ %next, %loop ]
  store i32 1, ptr %p
  %next = getelementptr i32, ptr %p, i64 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  %either = select i1 %more, ptr %next, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  store i32 2, ptr %either
  ret void
}
