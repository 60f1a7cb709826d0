#pragma once
#include <stdio.h>

#include "cublas_api.h"
typedef struct cublasLtContext *cublasLtHandle_t;
inline size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
inline const char *cublasLtGetStatusName(cublasStatus_t status) { return cublasGetStatusName(status); }
inline const char *cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusString(status); }
#include "uncuda_sim/libraries/blas_lt.hpp"
