// The kernels of programs.test.ts.
#include <cassert>
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;

template <class... T> __device__ void put(int *out, T... values) { ((*out++ = int(values)), ...); }

__global__ void overloads(int *out, int minusOne, float half) {
  dim3 size = blockDim;
  uint3 place = threadIdx;
  put(out, min(minusOne, 5u), max(minusOne, -7), max(half, 2.0), abs(minusOne), std::sqrt(half * 32), sqrt(minusOne + 10),
      sizeof(sin(half)), sizeof(pow(half, 2)), sizeof(fmax(half, 1)), isnan(half), signbit(-half), size.x + place.y,
      alignof(float4), sizeof(float3), alignof(char2), alignof(double4), lroundf(half * 5), normf(2, (const float[]){3, 4}) + half);
}

__global__ void integers(int *out, unsigned one) {
  bool isFirst;
  put(out, __funnelshift_l(0x80000000, one, 1), __funnelshift_rc(1, one + 6, 40), __ffs(one << 4), __popcll(~0ull * one),
      __brev(one << 31), __dp4a(make_char4(1, -2, 3, one), make_char4(2, 2, 2, 2), 10), __dp2a_hi(0x00020001 * one, 0x04030000u, 0u),
      __vimax3_s32(-1, one, 0), __viaddmin_s32_relu(one, -9, 5), __vibmax_u32(one, 7, &isFirst), isFirst,
      __vaddus4(0xf0 * one, 0x20), __ldg(out + 14), __ldcv((const short2 *)(out + 15)).y);
}

__global__ void complexes(cuFloatComplex *numbers) {
  __shared__ __align__(16) cuFloatComplex pair[2];
  __pipeline_memcpy_async(pair, numbers, 16, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  numbers[0] = cuCdivf(pair[1], pair[0]);
  numbers[1] = cuCfmaf(pair[0], cuConjf(pair[0]), pair[1]);
}

__global__ void atomics(unsigned *words, float2 *floats, __half2 *halves) {
  atomicInc(words, 9);
  atomicMax_block(words + 1, threadIdx.x);
  atomicCAS((unsigned short *)(words + 2) + 1, 0, 7);
  atomicAdd(floats, make_float2(0.5f, 2));
  atomicAdd(halves, __floats2half2_rn(1, -2));
  atomicAdd(&halves[1].y, __half(0.5f));
}

template <class H, class H2> __global__ void smallFloats(float *out, float three, float notANumber) {
  H a = three, nan = notANumber, sum = a;
  H2 pair = {a, H(-0.5f)};
  sum += a * a;
  sum++;
  float results[] = {sum, a / H(2), -a, __hfma(a, a, H(1)), __hadd_sat(a, a), __hfma_relu(a, -a, a), __hmax(nan, a),
    float(__hisnan(__hmin_nan(nan, a))), float(__hltu(nan, a) + 2 * (nan < a) + 4 * (nan != nan)), float(int(H(-2.75f * three))),
    __high2float(pair * pair), __low2float(__hgt2(pair, __lowhigh2highlow(pair))), float(__hlt2_mask(pair, -pair) >> 16),
    __hcmadd(pair, pair, pair).x, hsqrt(a * a), float((unsigned char)H(100 * three)), float(signbit(float(__hmin(H(0), -H(0)))))};
  for (float result : results) *out++ = result;
}
template __global__ void smallFloats<half, half2>(float *, float, float);
template __global__ void smallFloats<nv_bfloat16, nv_bfloat162>(float *, float, float);

__device__ int rankAndSize(cg::thread_group group) { return group.sync(), group.thread_rank() * 100 + group.size(); }

__global__ void tiles(int *out) {
  __shared__ int copy[64];
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  auto tile = cg::tiled_partition<8>(warp);
  int rank = block.thread_rank();
  cg::memcpy_async(block, copy, out, sizeof copy);
  cg::wait(block);
  put(out + 64 + rank * 12, tile.meta_group_rank(), tile.meta_group_size(), tile.shfl(rank, 2), tile.ballot(rank % 4 == 1),
      cg::reduce(tile, rank, cg::greater<int>()), cg::reduce(tile, rank * 0.5, cg::plus<double>()), cg::inclusive_scan(tile, 1),
      cg::exclusive_scan(warp, 2), rankAndSize(block), rankAndSize(cg::tiled_partition(block, 4)), copy[63 - rank],
      __shfl_xor_sync(~0u, (long long)rank << 32, 1) >> 32);
}

__global__ void partitions(int *out) {
  int rank = threadIdx.x;
  cg::coalesced_group third = cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), rank % 3);
  put(out + rank * 6, third.size(), third.thread_rank(), third.shfl_down(rank, 1), cg::reduce(third, float(rank), cg::plus<float>()),
      third.ballot(rank < 6), rankAndSize(cg::binary_partition(third, rank < 16)));
}

__constant__ float gains[3] = {1, 2, 3};
namespace totals { __device__ int count = 10; }
__device__ char letters[3];
__global__ void variables(float *out) {
  out[threadIdx.x] = gains[threadIdx.x] + letters[2];
  atomicAdd(&totals::count, 1);
}

__device__ __noinline__ float4 fetch(cudaTextureObject_t texture, float x) { return tex2D<float4>(texture, x, 0.5f); }

__global__ void textures(cudaTextureObject_t plane, float *out, cudaTextureObject_t cube, cudaTextureObject_t line) {
  float results[] = {fetch(plane, 1).y, fetch(plane, -3).w, texCubemap<float>(cube, 0.1f, -2, 0.3f),
    float(tex1Dfetch<short>(line, 1)), float(tex1Dfetch<short>(line, 2))};
  for (float result : results) *out++ = result;
}

__global__ void surfaces(cudaSurfaceObject_t from, cudaSurfaceObject_t to) {
  uchar4 texel = surf2Dread<uchar4>(from, (threadIdx.x + 1) * 4, 0, cudaBoundaryModeClamp);
  surf2Dwrite(make_uchar4(texel.w, texel.z, texel.y, texel.x), to, threadIdx.x * 4, 0, cudaBoundaryModeZero);
}

extern "C" __global__ void plain(unsigned char *, const double2 *, float3 *, void *, __half *, unsigned) {}

int main() {
  float *out, host[] = {float(max(1, 2)), rsqrtf(4)};
  cudaMalloc(&out, sizeof host);
  cudaMemcpyToSymbol(gains, host, sizeof host);
  variables<<<1, 3, 0, 0>>>(out);
  assert(cudaGetLastError() == cudaSuccess);
  printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
