#ifndef _HIPBLASLT_H_
#define _HIPBLASLT_H_
#include <hip/hip_runtime.h>
#include <hipblas/hipblas.h>
typedef void *hipblasLtHandle_t;
#include "uncuda_sim/libraries/blas_lt.hpp"
const auto HIPBLASLT_MATMUL_DESC_MAX = hipblasLtMatmulDescAttributes_t(HIPBLASLT_MATMUL_DESC_AMAX_D_POINTER + 1);
#endif
