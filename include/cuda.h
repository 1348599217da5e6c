// Many programs include the driver API's header, and use only the runtime. The driver API itself needs a toolkit.
#pragma once
#include "cuda_runtime.h"

typedef unsigned long long CUdeviceptr, CUtexObject, CUsurfObject;

#define CUDA_VERSION CUDART_VERSION
