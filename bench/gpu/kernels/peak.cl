// Nothing but independent multiply-adds, to find the device's ceiling: 1024 rounds of 16 for each work-item.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define PEAK(type)                                                                \
  kernel void peak_##type(global type *out, type factor) {                        \
    type##16 x = (type)get_global_id(0) + (type##16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15); \
    _Pragma("unroll 8") for (int i = 0; i < 1024; i++) x = x * factor + factor;   \
    type##4 sum = x.s0123 + x.s4567 + x.s89ab + x.scdef;                          \
    out[get_global_id(0)] = sum.x + sum.y + sum.z + sum.w;                        \
  }

PEAK(float)
PEAK(double)
