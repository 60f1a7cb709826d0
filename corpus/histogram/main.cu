// A byte histogram with one private copy for each warp in dynamic shared memory, reading four bytes at a time.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

typedef unsigned int uint;
#define BINS 64
#define LOG2_WARP_SIZE 5U

__global__ void histogram(uint *bins, const uchar4 *data, uint quads) {
    extern __shared__ uint copies[];
    const uint warps = blockDim.x >> LOG2_WARP_SIZE;
    uint *mine = copies + (threadIdx.x >> LOG2_WARP_SIZE) * BINS;
    for (uint i = threadIdx.x; i < warps * BINS; i += blockDim.x) copies[i] = 0;
    __syncthreads();
    for (uint i = blockIdx.x * blockDim.x + threadIdx.x; i < quads; i += blockDim.x * gridDim.x) {
        const uchar4 quad = data[i];
        atomicAdd(mine + quad.x / 4, 1);
        atomicAdd(mine + quad.y / 4, 1);
        atomicAdd(mine + quad.z / 4, 1);
        atomicAdd(mine + quad.w / 4, 1);
    }
    __syncthreads();
    if (threadIdx.x < BINS)
        for (uint w = 0; w < warps; ++w) atomicAdd(bins + threadIdx.x, copies[w * BINS + threadIdx.x]);
}

int main() {
    std::vector<unsigned char> bytes(40000);
    uint want[BINS] = {}, got[BINS] = {}, state = 1, *bins;
    for (unsigned char &byte : bytes) {
        state = state * 1664525 + 1013904223;
        byte = (state >> 24) * (state >> 16 & 255) >> 8;
        ++want[byte / 4];
    }
    void *data;
    cudaMalloc(&data, bytes.size());
    cudaMalloc(&bins, sizeof got);
    cudaMemcpy(data, bytes.data(), bytes.size(), cudaMemcpyHostToDevice);
    cudaMemsetAsync(bins, 0, sizeof got);
    histogram<<<7, 192, 6 * sizeof got>>>(bins, (uchar4 *)data, bytes.size() / 4);
    cudaMemcpy(got, bins, sizeof got, cudaMemcpyDeviceToHost);
    const bool ok = memcmp(got, want, sizeof got) == 0;
    printf("bins 0, 31 and 63: %u %u %u\n%s\n", want[0], want[31], want[63], ok ? "PASS" : "FAIL");
    return !ok;
}
