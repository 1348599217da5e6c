// What libdevice and PTX have beyond OpenCL, for every target. scripts/generate-library.ts compiles this file for
// each WIDTH of `real` (32, 64). Like the shaders' math library, whose headers it shares, it touches no memory, and
// its float functions use no doubles. `mad` may or may not be fused.
#define __glsl_Sqrt __opencl_sqrt
#define __glsl_InverseSqrt __opencl_rsqrt
#include "real.h"
#include "coefficients.h"
#include "pair.h"

// Each is the OpenCL.std instruction of that name.
__attribute__((const)) real __opencl_exp(real), __opencl_log(real), __opencl_log1p(real), __opencl_sin(real),
    __opencl_cos(real), __opencl_erf(real), __opencl_erfc(real), __opencl_cbrt(real);

#include "rounding.cl"
#include "integer.cl"
#include "root.cl"
#include "error-function.cl"
#include "bessel.cl"
