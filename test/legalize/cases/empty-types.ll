; Types of no size take no room, in memory or as values.
; expect: 9 10
%list = type { i32, {}, i32, [0 x i32] }

define internal spir_func {} @pass({} %x) noinline {
  ret {} %x
}

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %two = call spir_func i32 @get(ptr addrspace(1) %in, i32 2)
  %element = getelementptr %list, ptr addrspace(1) %in, i32 %two, i32 3, i32 %two
  %r0 = load i32, ptr addrspace(1) %element
  call spir_func void @put(ptr addrspace(1) %out, i32 0, i32 %r0)
  %head = load %list, ptr addrspace(1) %element
  %nothing = extractvalue %list %head, 1
  %same = call spir_func {} @pass({} %nothing)
  %slot = alloca {}
  store {} %same, ptr %slot
  %r1 = extractvalue %list %head, 2
  call spir_func void @put(ptr addrspace(1) %out, i32 1, i32 %r1)
  ret void
}
