// The runtime's types and host API. Every file has this already, as with nvcc.
#pragma once
// Helper headers test these to learn what they may use.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define __VECTOR_TYPES_H__

// The version whose API this follows.
#define CUDART_VERSION 12090
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 9
#define __CUDACC_VER_BUILD__ 0
#define CUDART_CB
#define CUDARTAPI
// A literal, since programs also pass it as a stream.
#define cudaStreamDefault 0

#include "volute/vector-types.h"

#pragma push_macro("_")
#define _(name) cuda##name
#define _Attribute(name) cudaDevAttr##name
#define _Make(name) make_cuda##name
#include "volute/host-api.h"
#undef _
#pragma pop_macro("_")
