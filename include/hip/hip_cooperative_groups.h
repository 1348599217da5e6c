#include "hip_runtime.h"
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
