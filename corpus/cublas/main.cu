// cuBLAS between kernels on a stream: GEMM in three precisions, batches, level 1, pointer modes and status codes.
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <cmath>
#include <cstdio>
#include <vector>

constexpr int M = 12, N = 8, K = 16, BATCH = 3;
int failures = 0;
cublasHandle_t handle;

void expect(const char *what, bool holds) {
    printf("%s: %s\n", what, holds ? "right" : "WRONG");
    failures += !holds;
}
#define CHECK(call) do { if (const cublasStatus_t status = (call)) expect(cublasGetStatusName(status), false); } while (0)

// Small integers, so that every sum is exact in any order.
__host__ __device__ inline float entry(int i, int seed) { return (i * (2 * seed + 5) + i / 7) % 5 - 2; }

template <class T> __global__ void fill(T *to, int count, int seed) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) to[i] = T(entry(i, seed));
}

template <class T> T *filled(int count, int seed, cudaStream_t stream) {
    T *device;
    cudaMalloc(&device, count * sizeof(T));
    fill<<<(count + 63) / 64, 64, 0, stream>>>(device, count, seed);
    return device;
}

// Entry `at` of 2 A' B - C, for batches of A (K by M), B (K by N) and C (M by N).
float wanted(int at) {
    const int batch = at / (M * N), i = at % M, j = at / M % N;
    float sum = 0;
    for (int k = 0; k < K; ++k) sum += entry((batch * M + i) * K + k, 1) * entry((batch * N + j) * K + k, 2);
    return 2 * sum - entry(at, 3);
}

template <class T> bool is_product(const T *c, int batches) {
    std::vector<T> found(M * N * batches);
    cudaMemcpy(found.data(), c, found.size() * sizeof(T), cudaMemcpyDeviceToHost);
    for (size_t at = 0; at < found.size(); ++at)
        if (float(found[at]) != wanted(at)) return false;
    return true;
}

template <class In, class Out, class Scale>
bool mixed_product(cudaDataType in, cudaDataType out, cublasComputeType_t compute, cudaStream_t stream) {
    const Scale alpha = 2, beta = -1;
    In *a = filled<In>(K * M, 1, stream), *b = filled<In>(K * N, 2, stream);
    Out *c = filled<Out>(M * N, 3, stream);
    CHECK(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, K, &alpha, a, in, K, b, in, K, &beta, c, out, M, compute, CUBLAS_GEMM_DEFAULT));
    const bool is_right = is_product(c, 1);
    cudaFree(a), cudaFree(b), cudaFree(c);
    return is_right;
}

int main() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    CHECK(cublasCreate(&handle));
    CHECK(cublasSetStream(handle, stream));
    CHECK(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));

    const float alpha = 2, beta = -1;
    float *a = filled<float>(K * M * BATCH, 1, stream), *b = filled<float>(K * N * BATCH, 2, stream), *c = filled<float>(M * N * BATCH, 3, stream);
    CHECK(cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, K, &alpha, a, K, b, K, &beta, c, M));
    CHECK(cublasSgemmStridedBatched(handle, CUBLAS_OP_T, CUBLAS_OP_N, M, N, K, &alpha, a + K * M, K, K * M, b + K * N, K, K * N, &beta, c + M * N, M, M * N, 2));
    expect("sgemm, and a strided batch", is_product(c, BATCH));
    expect("half into float", mixed_product<__half, float, float>(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F, stream));
    expect("bfloat16", mixed_product<__nv_bfloat16, __nv_bfloat16, float>(CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F, stream));
    expect("bytes into int", mixed_product<signed char, int, int>(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I, stream));

    const int length = 50000;
    float dot = 0, wanted_dot = 0;
    for (int i = 0; i < length; ++i) wanted_dot += entry(i, 4) * entry(i, 4);
    float *long_vector = filled<float>(length, 4, stream);
    CHECK(cublasSdot(handle, length, long_vector, 1, long_vector, 1, &dot));
    expect("a dot product straight after a kernel", dot == wanted_dot);

    // The dot product stays on the device, as the factor of an axpy.
    const float host[] = {1, -7, 3, 7, 2, 0};
    float back[3];
    int place = 0;
    CHECK(cublasSetVector(6, sizeof(float), host, 1, a, 1));
    CHECK(cublasIsamax(handle, 6, a, 1, &place));
    expect("the first largest, from 1", place == 2);
    CHECK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    CHECK(cublasSdot(handle, 3, a, 2, a + 1, 2, c));
    CHECK(cublasSaxpy(handle, 3, c, a, -2, a + 1, 2));
    CHECK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
    CHECK(cublasGetVector(3, sizeof(float), a + 1, 2, back, 1));
    expect("dot and axpy", back[0] == 14 * 2 - 7 && back[1] == 14 * 3 + 7 && back[2] == 14);

    const cublasStatus_t refused = cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, M, N, K, &alpha, a, M - 1, b, K, &beta, c, M);
    expect("a short leading dimension", refused == CUBLAS_STATUS_INVALID_VALUE);
    CHECK(cublasDestroy(handle));
    cudaFree(a), cudaFree(b), cudaFree(c), cudaFree(long_vector);
    puts(failures ? "FAIL" : "PASS");
    return failures != 0;
}
