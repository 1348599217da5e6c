// Small kernels for each front end, so that seeds have builtins, metadata and debug info.
import { runTool } from '../support/tools.ts';

const OPEN_CL = [
  `kernel void k(read_only image2d_t in, write_only image2d_t out, sampler_t s) {
    int2 at = (int2)(get_global_id(0), get_image_width(in));
    write_imagef(out, at, read_imagef(in, s, at) + read_imagef(in, CLK_FILTER_LINEAR, (float2)0.5f));
  }`,
  `kernel void k(global atomic_int *a, local int *b, global int *expected) {
    atomic_fetch_add_explicit(a, atomic_inc(b), memory_order_acq_rel, memory_scope_device);
    barrier(CLK_LOCAL_MEM_FENCE);
    *b = atomic_compare_exchange_strong(a, expected, atomic_load(a));
  }`,
  `kernel void k(global float *f, global half *h, global int4 *n) {
    vstore_half2_rtz(fmax(vload2(1, f), sqrt(*f)), 0, h);
    *n = select(clamp(*n, 1, 5), convert_int4_sat_rte(vload_half4(1, h)), isnan((float4)fract(f[1], f)));
  }`,
  `kernel void k(global uint *n, global float4 *v) {
    *n = mul_hi(rotate(*n, 3u), upsample((ushort)n[1], (ushort)2)) + any(signbit(*v)) + abs_diff((int)n[2], 7);
    *v = shuffle(cross(*v, v[1]), (uint4)*n) * dot(*v, v[2]) + ldexp(*v, 3);
  }`,
  `kernel void k(global int *n) {
    *n = sub_group_reduce_add(*n) + work_group_broadcast(*n, 1) + sub_group_all(*n) + get_sub_group_local_id();
    printf("%d %s %v2f", *n, "text", (float2)1);
  }`,
  `__attribute__((reqd_work_group_size(4, 1, 1), vec_type_hint(int4))) kernel void k(global int *n) {
    local int tile[8];
    event_t event = async_work_group_copy(tile, n, 8, 0);
    wait_group_events(1, &event);
    int *any = *n ? (int *)tile : (int *)n;
    #pragma unroll 2
    for (int i = 0; i < n[1]; i++) any[i] += to_global(any) != 0;
  }`,
  `kernel void k(read_only pipe int in, global int *n) {
    read_pipe(in, n);
    enqueue_kernel(get_default_queue(), 0, ndrange_1D(4), ^{ *n = 1; });
  }`,
];

const UNOPTIMIZED = `typedef struct { char tag; float2 v; } Pair;
  constant int table[] = {2, 3};
  float first(Pair p) { return p.v.x; }
  kernel void k(global float *out, Pair p) { *out = first(p) + table[p.tag]; }`;

const CUDA = `extern "C" __attribute__((device)) float __nv_sqrtf(float);
  extern "C" __attribute__((global)) void k(float *data) {
    __attribute__((shared)) float tile[8];
    int lane = __nvvm_read_ptx_sreg_tid_x();
    tile[lane] = __nv_sqrtf(data[lane]);
    __syncthreads();
    data[lane] = __nvvm_shfl_sync_down_f32(-1, tile[7 - lane], 1, 31);
  }`;

const BUFFER = 'target("spirv.VulkanBuffer", [0 x float], 12, 1)';

const SHADER = `target triple = "spirv1.6-unknown-vulkan1.3-compute"
  define void @main() "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" {
    %id = call i32 @llvm.spv.thread.id.i32(i32 0)
    %data = call ${BUFFER} @llvm.spv.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
    %at = call ptr addrspace(11) @llvm.spv.resource.getpointer(${BUFFER} %data, i32 %id)
    %old = load float, ptr addrspace(11) %at
    call void @llvm.spv.group.memory.barrier.with.group.sync()
    %sum = call float @llvm.spv.wave.reduce.sum.f32(float %old)
    %new = call float @llvm.spv.saturate.f32(float %sum)
    store float %new, ptr addrspace(11) %at
    ret void
  }`;

const SPIRV_FRIENDLY = `target triple = "spir64"
  @__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>
  @counter = addrspace(1) global i32 0, !spirv.Decorations !0
  declare spir_func i32 @_Z18__spirv_AtomicIAddPU3AS1iiii(ptr addrspace(1), i32, i32, i32)
  declare spir_func float @_Z15__spirv_ocl_expf(float)
  declare spir_func i32 @_Z20__spirv_SpecConstantii(i32, i32)
  declare spir_func i32 @_Z28__spirv_ConvertFToU_Ruint_rtpf(float)
  define spir_kernel void @k(ptr addrspace(1) %out, float %x) {
    %ids = load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId
    %id = extractelement <3 x i64> %ids, i32 0
    %at = getelementptr i32, ptr addrspace(1) %out, i64 %id
    %step = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 3, i32 7)
    %old = call spir_func i32 @_Z18__spirv_AtomicIAddPU3AS1iiii(ptr addrspace(1) %at, i32 1, i32 0, i32 %step)
    %power = call spir_func float @_Z15__spirv_ocl_expf(float %x)
    %whole = call spir_func i32 @_Z28__spirv_ConvertFToU_Ruint_rtpf(float %power)
    store i32 %whole, ptr addrspace(1) @counter
    ret void
  }
  !spirv.ExecutionMode = !{!2}
  !0 = !{!1}
  !1 = !{i32 44, i32 16}
  !2 = !{ptr @k, i32 17, i32 4, i32 1, i32 1}`;

function irOf(flags, source) {
  const text = runTool('clang-22', ['-cc1', ...flags.split(' '), '-w', '-emit-llvm', '-o', '-', '-'], source);
  return `${text}`.replace(/ "[\w-]+"="(true|8|none)"| (noundef|local_unnamed_addr)\b|, !tbaa !\d+|^;.*\n/gm, '');
}

export function frontEndIr() {
  const openCl = '-triple spir64 -x cl -cl-std=CL2.0 -finclude-default-header -fdeclare-opencl-builtins';
  return [
    ...OPEN_CL.map((source) => irOf(`${openCl} -O2 -relaxed-aliasing`, source)),
    irOf(`${openCl} -O0`, UNOPTIMIZED),
    irOf(`${openCl} -O2 -debug-info-kind=limited -fdebug-compilation-dir=.`, UNOPTIMIZED),
    irOf('-triple nvptx64 -fcuda-is-device -target-cpu sm_70 -target-feature +ptx70 -x cuda -O2', CUDA),
    SHADER,
    SPIRV_FRIENDLY,
  ];
}
