// What hipBLAS and hipBLASLt lack: descriptors in place, a scale type that is set later, and some modes and overloads.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cstdio>

#define OK(call) if ((call) != CUBLAS_STATUS_SUCCESS) return printf("line %d failed\n", __LINE__)

int main() {
    float *x;
    const float one = 1, zero = 0;
    cudaMallocManaged(&x, 4 * sizeof(float));
    x[0] = 3, x[1] = 4;

    cublasHandle_t handle;
    OK(cublasCreate(&handle));
    OK(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
    OK(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 1, 1, 2, &one, x, CUDA_R_32F, 2, x, CUDA_R_32F, 2, &zero, x + 2, CUDA_R_32F, 1,
                    CUDA_R_32F, CUBLAS_GEMM_DEFAULT));

    cublasLtHandle_t light;
    cublasLtMatmulDescOpaque_t operation = {};
    cublasLtMatrixLayoutOpaque_t single = {};
    cudaDataType scale = CUDA_R_32F;
    OK(cublasLtCreate(&light));
    OK(cublasLtMatmulDescInit(&operation, CUBLAS_COMPUTE_32F_FAST_TF32, CUDA_R_32F));
    OK(cublasLtMatmulDescSetAttribute(&operation, CUBLASLT_MATMUL_DESC_SCALE_TYPE, &scale, sizeof scale));
    OK(cublasLtMatrixLayoutInit(&single, CUDA_R_32F, 1, 1, 1));
    OK(cublasLtMatmul(light, &operation, &one, x, &single, x + 2, &single, &zero, x + 3, &single, x + 3, &single, nullptr, nullptr, 0, 0));
    cudaDeviceSynchronize();
    puts(x[2] == 25 && x[3] == 75 ? "PASS" : "FAIL");
}
