#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__
#include "cuda_runtime.h"
#include "uncuda_sim/half.hpp"
typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
#endif
