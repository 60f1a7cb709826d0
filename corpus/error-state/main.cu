// Errors that must be seen, peeked at and cleared, even when a successful call comes in between.
#include <cuda_runtime.h>
#include <cassert>
#include <cstdio>
#include <cstdlib>

#define gpuErrchk(call) gpuAssert((call), __LINE__)
inline void gpuAssert(enum cudaError code, int line) {
    if (code == cudaSuccess) return;
    printf("FAIL: %s at line %d\n", cudaGetErrorString(code), line);
    exit(EXIT_FAILURE);
}

__global__ void mark(int *flag, int value) {
    assert(value > 0);
    *flag += value;
    printf("device: flag %d, %s %.2f\n", *flag, "quarter", value / 4.0);
}

static const char *describe(cudaError_t status) {
    switch (status) {
    case cudaSuccess: return "success";
    case cudaErrorMemoryAllocation: return "out of memory";
    case cudaErrorInvalidDevice: return "invalid device";
    default: return "refused";
    }
}

int main() {
    int devices = 0, limit = 0, *flag;
    gpuErrchk(cudaGetDeviceCount(&devices));
    gpuErrchk(cudaDeviceGetAttribute(&limit, cudaDevAttrMaxThreadsPerBlock, 0));
    gpuErrchk(cudaMalloc(&flag, sizeof(int)));
    gpuErrchk(cudaMemset(flag, 0, sizeof(int)));

    mark<<<1, dim3(limit, 2)>>>(flag, 100);
    printf("peek: %s\n", describe(cudaPeekAtLastError()));
    gpuErrchk(cudaDeviceSynchronize());
    printf("get after a successful call: %s\n", describe(cudaGetLastError()));
    printf("get again: %s\n", describe(cudaGetLastError()));

    void *huge;
    printf("huge allocation: %s\n", describe(cudaMalloc(&huge, size_t(1) << 60)));
    printf("device past the last: %s\n", describe(cudaSetDevice(devices)));
    (void)cudaGetLastError();
    fflush(stdout);

    mark<<<1, 1>>>(flag, 3);
    gpuErrchk(cudaPeekAtLastError());
    gpuErrchk(cudaDeviceSynchronize());
    int value = 0;
    gpuErrchk(cudaMemcpy(&value, flag, sizeof value, cudaMemcpyDeviceToHost));
    gpuErrchk(cudaDeviceReset());
    puts(value == 3 ? "PASS" : "FAIL");
    return value != 3;
}
