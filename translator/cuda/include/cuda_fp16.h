#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#define UNCUDA_T __half
#define UNCUDA_T2 __half2
#define UNCUDA_WORD(before, after) before##half##after
#include <uncuda_narrow_float.h>

// The IR's f16, for a target's built-ins that take a pointer to one.
namespace uncuda_device { struct f16; }

__half2 __half2half2(__half);
typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
#endif
