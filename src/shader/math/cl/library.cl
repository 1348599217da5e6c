// The math library. scripts/generate-library.ts compiles this file for each WIDTH of `real` (32, 64) and for each kind
// of device: GPU is 1 where Fma is fused and Exp2 is good to 2 ULP, and 0 where only Vulkan's promises hold.
//
// A function that is not INLINE can be linked on its own, and one named as an OpenCL.std instruction implements it.
// None touches memory: a second result comes back in the second lane of a pair. Float functions use no doubles.
#include "real.h"
#include "coefficients.h"
#include "pair.h"

#include "representation.cl"
#include "fma.cl"
#include "remainder.cl"
#include "conversion.cl"
#include "root.cl"
#include "exponential.cl"
#include "logarithm.cl"
#include "power.cl"
#include "trigonometric.cl"
#include "inverse-trigonometric.cl"
#include "hyperbolic.cl"
#include "error-function.cl"
#include "gamma.cl"
#include "soft-double.cl"
