// What nvcc gives every file before its first line. The types and the host API are a toolkit's where there is one;
// the device functions are always these, so that neither clang's version nor the toolkit's matters to them.
#pragma once

#define __CUDACC__ 1
#define __VOLUTE__ 1

#include "qualifiers.h"
#include "shorthands.h"

#include "math.h"

#include "c-library.h"

#ifdef __VOLUTE_TOOLKIT__
#include "toolkit.h"
#else
#include "../cuda_runtime.h"
#endif

#include "atomics.h"
#include "builtin-variables.h"
#include "integers.h"
#include "memory.h"
#include "simd.h"
#include "synchronization.h"
#include "textures.h"
#include "warps.h"

// What clang calls for `<<<…>>>`, by the version of the toolkit that it has found.
extern "C" cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = 0);
