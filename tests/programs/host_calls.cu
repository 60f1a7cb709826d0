// What the host API promises: alignment, hints in the forms of CUDA 12 and 13, and a reset that frees memory.
#include <cstdint>

#include "check.h"

#define REQUIRE(condition) \
    if (!(condition)) return printf("line %d failed\n", __LINE__)

__global__ void twice(int *values) { values[threadIdx.x] *= 2; }

int main() {
    void *block = nullptr;
    for (int bytes = 1; bytes < 900; bytes += 55)
        REQUIRE(cudaMalloc(&block, bytes) == cudaSuccess && reinterpret_cast<uintptr_t>(block) % 256 == 0);
    REQUIRE(cudaDeviceReset() == cudaSuccess && cudaFree(block) != cudaSuccess);
    cudaGetLastError();

    cudaDeviceProp properties;
    REQUIRE(cudaGetDeviceProperties(&properties, 0) == cudaSuccess && properties.memoryBusWidth >= 32);

    int *values;
    cudaMallocManaged(&values, 16);
    values[3] = 21;
    const cudaMemLocation device = {cudaMemLocationTypeDevice, 0};
    cudaMemLocation host = {};
    host.type = cudaMemLocationTypeHost;
    REQUIRE(cudaMemAdvise(values, 16, cudaMemAdviseSetPreferredLocation, device) == cudaSuccess);
    REQUIRE(cudaMemAdvise(values, 16, cudaMemAdviseSetAccessedBy, {cudaMemLocationTypeHost, 0}) == cudaSuccess);
    REQUIRE(cudaMemAdvise(values, 16, cudaMemAdviseSetReadMostly, 0) == cudaSuccess);
    REQUIRE(cudaMemPrefetchAsync(values, 16, device, 0) == cudaSuccess);
    twice<<<1, 4>>>(values);
    REQUIRE(cudaMemPrefetchAsync(values, 16, host, 0, nullptr) == cudaSuccess);
    REQUIRE(cudaMemPrefetchAsync(values, 16, cudaCpuDeviceId, 0) == cudaSuccess);
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess && values[3] == 42);
    return verdict();
}
