#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__
#include <cuda_fp16.h>

#define UNCUDA_T __nv_bfloat16
#define UNCUDA_T2 __nv_bfloat162
#define UNCUDA_WORD(before, after) before##bfloat16##after
#include <uncuda_narrow_float.h>

__nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16);
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif
