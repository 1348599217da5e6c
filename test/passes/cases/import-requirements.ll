; opt --passes import-requirements
;> define spir_kernel void @k() !volute.requires !{!"{'subGroupSize':16}"}
;! intel_reqd_sub_group_size
target triple = "spir64-unknown-unknown"

define spir_kernel void @k() !intel_reqd_sub_group_size !{i32 16} {
  ret void
}
