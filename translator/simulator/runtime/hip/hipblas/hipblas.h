// The interface that ROCm 6 has under HIPBLAS_V2, and ROCm 7 always.
#ifndef HIPBLAS_H
#define HIPBLAS_H
#include <hip/hip_complex.h>
#include <hip/hip_runtime_api.h>
#include <hip/library_types.h>
#ifdef HIPBLAS_USE_HIP_HALF
#include <hip/hip_fp16.h>
typedef __half hipblasHalf;
#else
typedef uint16_t hipblasHalf;
#endif

#define hipblasVersionMajor 2
#define hipblasVersionMinor 3
#define hipblasVersionPatch 0

typedef void *hipblasHandle_t;
typedef int64_t hipblasStride;
#define UNCUDA_BLAS_STATUSES(ROW) \
    ROW(HIPBLAS_STATUS_SUCCESS, 0) \
    ROW(HIPBLAS_STATUS_NOT_INITIALIZED, 1) \
    ROW(HIPBLAS_STATUS_ALLOC_FAILED, 2) \
    ROW(HIPBLAS_STATUS_INVALID_VALUE, 3) \
    ROW(HIPBLAS_STATUS_MAPPING_ERROR, 4) \
    ROW(HIPBLAS_STATUS_EXECUTION_FAILED, 5) \
    ROW(HIPBLAS_STATUS_INTERNAL_ERROR, 6) \
    ROW(HIPBLAS_STATUS_NOT_SUPPORTED, 7) \
    ROW(HIPBLAS_STATUS_ARCH_MISMATCH, 8) \
    ROW(HIPBLAS_STATUS_HANDLE_IS_NULLPTR, 9) \
    ROW(HIPBLAS_STATUS_INVALID_ENUM, 10) \
    ROW(HIPBLAS_STATUS_UNKNOWN, 11)
enum hipblasStatus_t { UNCUDA_BLAS_STATUSES(UNCUDA_STATUS_ENUMERATOR) };
enum hipblasOperation_t { HIPBLAS_OP_N = 111, HIPBLAS_OP_T, HIPBLAS_OP_C };
enum hipblasFillMode_t { HIPBLAS_FILL_MODE_UPPER = 121, HIPBLAS_FILL_MODE_LOWER, HIPBLAS_FILL_MODE_FULL };
enum hipblasDiagType_t { HIPBLAS_DIAG_NON_UNIT = 131, HIPBLAS_DIAG_UNIT };
enum hipblasSideMode_t { HIPBLAS_SIDE_LEFT = 141, HIPBLAS_SIDE_RIGHT, HIPBLAS_SIDE_BOTH };
enum hipblasPointerMode_t { HIPBLAS_POINTER_MODE_HOST, HIPBLAS_POINTER_MODE_DEVICE };
enum hipblasAtomicsMode_t { HIPBLAS_ATOMICS_NOT_ALLOWED, HIPBLAS_ATOMICS_ALLOWED };
enum hipblasMath_t {
    HIPBLAS_DEFAULT_MATH, HIPBLAS_XF32_XDL_MATH, HIPBLAS_PEDANTIC_MATH, HIPBLAS_TF32_TENSOR_OP_MATH,
    HIPBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION, HIPBLAS_TENSOR_OP_MATH
};
enum hipblasComputeType_t {
    HIPBLAS_COMPUTE_16F, HIPBLAS_COMPUTE_16F_PEDANTIC, HIPBLAS_COMPUTE_32F, HIPBLAS_COMPUTE_32F_PEDANTIC,
    HIPBLAS_COMPUTE_32F_FAST_16F, HIPBLAS_COMPUTE_32F_FAST_16BF, HIPBLAS_COMPUTE_32F_FAST_TF32,
    HIPBLAS_COMPUTE_64F, HIPBLAS_COMPUTE_64F_PEDANTIC, HIPBLAS_COMPUTE_32I, HIPBLAS_COMPUTE_32I_PEDANTIC
};
enum hipblasGemmAlgo_t { HIPBLAS_GEMM_DEFAULT = 160 };

inline const char *hipblasStatusToString(hipblasStatus_t status) {
    switch (status) { UNCUDA_BLAS_STATUSES(UNCUDA_STATUS_NAME) }
    return "<undefined hipblasStatus_t value>";
}

namespace uncuda_sim::blas {
using Half = hipblasHalf;
}
#define UNCUDA_BLAS_INPUT // hipBLAS leaves the const off some of what it only reads
#define UNCUDA_CUBLAS_ONLY(...)
#include "uncuda_sim/libraries/blas_api.hpp"
#endif
