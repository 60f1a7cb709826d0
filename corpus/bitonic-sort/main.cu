// Bitonic sort: long strides in global memory, short ones in shared memory, the shortest by shuffles.
#include <cuda_runtime.h>
#include <algorithm>
#include <cstdio>

constexpr unsigned kCount = 1024, kBlock = 128;

__device__ int keep(int mine, int other, unsigned i, unsigned stride, unsigned size) {
    return ((i & stride) == 0) == ((i & size) == 0) ? min(mine, other) : max(mine, other);
}

__global__ void farStep(int *keys, unsigned stride, unsigned size) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x, partner = i ^ stride;
    if (partner < i) return;
    const int a = keys[i], b = keys[partner];
    keys[i] = keep(a, b, i, stride, size);
    keys[partner] = keep(b, a, partner, stride, size);
}

__global__ void nearSteps(int *keys, unsigned stride, unsigned size) {
    __shared__ int staged[kBlock];
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    int key = keys[i];
    for (; stride >= warpSize; stride /= 2) {
        staged[threadIdx.x] = key;
        __syncthreads();
        key = keep(key, staged[threadIdx.x ^ stride], i, stride, size);
        __syncthreads();
    }
    for (; stride; stride /= 2) key = keep(key, __shfl_xor_sync(0xffffffff, key, stride), i, stride, size);
    keys[i] = key;
}

int main() {
    int want[kCount], got[kCount] = {}, *keys;
    for (unsigned i = 0; i < kCount; ++i) want[i] = int(i * 2654435761u) >> 12;
    cudaMalloc(&keys, sizeof want);
    cudaMemcpy(keys, want, sizeof want, cudaMemcpyHostToDevice);
    for (unsigned size = 2; size <= kCount; size *= 2) {
        unsigned stride = size / 2;
        for (; stride >= kBlock; stride /= 2) farStep<<<kCount / kBlock, kBlock>>>(keys, stride, size);
        nearSteps<<<kCount / kBlock, kBlock>>>(keys, stride, size);
    }
    cudaMemcpy(got, keys, sizeof got, cudaMemcpyDeviceToHost);
    std::sort(want, want + kCount);
    const bool ok = std::equal(want, want + kCount, got);
    printf("least %d, median %d, greatest %d\n%s\n", want[0], want[kCount / 2], want[kCount - 1], ok ? "PASS" : "FAIL");
    return !ok;
}
