#ifndef HIP_INCLUDE_HIP_HIP_BF16_H
#define HIP_INCLUDE_HIP_HIP_BF16_H
#include "uncuda_hip_prelude.hpp"
#include "uncuda_sim/bfloat16.hpp"
UNCUDA_ATOMIC(unsafeAtomicAdd, add, __hip_bfloat16, inline)
UNCUDA_ATOMIC(unsafeAtomicAdd, add, __hip_bfloat162, inline)
#endif
