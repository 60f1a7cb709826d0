// What nvcc provides unasked: C library declarations, version macros, host min and max, and mixed-type overloads.
#include <stdio.h>

#ifndef __CUDACC__
#error "compile this file with a GPU compiler"
#endif

#if CUDART_VERSION >= 9000
#define BROADCAST(v) __shfl_sync(0xFFFFFFFF, v, 0)
#else
#define BROADCAST(v) (-1)
#endif

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
#else
__device__ double atomicAdd(double *cell, double value) { return *cell = value; }
#endif

__host__ __device__ inline void operator+=(float2 &a, float2 b) { a.x += b.x, a.y -= b.y; }

__global__ void mixed(double *out, size_t limit) {
    const int i = threadIdx.x;
    float2 pair = make_float2(1, 1);
    pair += make_float2(i, i);
    out[i] = min(limit, (size_t)i) + max(0.5f, i * 0.25) + abs(pair.y) + BROADCAST(i + 1) + min(i - 3, blockDim.x);
#if defined __CUDA_ARCH__ && (__CUDA_ARCH__ / 100) >= 5
    atomicAdd(&out[64], pow(2.0f, i % 3));
#endif
}

int main() {
    const size_t bytes = 65 * sizeof(double);
    double *got = (double *)malloc(bytes), *out, sum = 0, powers = 0;
    memset(got, 0, bytes);
    cudaMalloc(&out, bytes);
    cudaMemcpy(out, got, bytes, cudaMemcpyHostToDevice);
    mixed << < 1, 64 >> > (out, 20);
    cudaMemcpy(got, out, bytes, cudaMemcpyDeviceToHost);

    int wrong = 0;
    for (int i = 0; i < 64; ++i) {
        double want = min(20, i) + max(0.5, i * 0.25) + fabs(1.0 - i) + (i & 32) + 1 + (i < 3 ? 64 : i - 3);
        wrong += got[i] != want;
        sum += want;
        powers += 1 << i % 3;
    }
    wrong += isnan(got[64]) || fabs(got[64] - powers) > 1e-3 || INT_MAX < 0;
    free(got);
    printf("sum %.2f\n%s\n", sum, wrong ? "FAIL" : "PASS");
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
