#ifndef HIP_INCLUDE_HIP_HIP_FP16_H
#define HIP_INCLUDE_HIP_HIP_FP16_H
#include "uncuda_hip_prelude.hpp"
#include "uncuda_sim/half.hpp"
#define UNCUDA_HALF_LOAD(name)                                     \
    inline __half name(const __half *address) { return *address; } \
    inline __half2 name(const __half2 *address) { return *address; }
UNCUDA_HALF_LOAD(__ldca)
UNCUDA_HALF_LOAD(__ldcg)
UNCUDA_HALF_LOAD(__ldcs)
UNCUDA_ATOMIC(unsafeAtomicAdd, add, __half, inline)
UNCUDA_ATOMIC(unsafeAtomicAdd, add, __half2, inline)
#endif
