// CUDA's qualifiers. This may be included again, to restore them.
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __device__
#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__
#define __align__(n) __attribute__((aligned(n)))
#define __builtin_align__(n) __align__(n)
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __maxnreg__(n)
// Later clangs have a keyword, which also works inside the `__attribute__((…))` of the C++ library.
#undef __noinline__
#if __clang_major__ < 15
#define __noinline__ __attribute__((noinline))
#endif
