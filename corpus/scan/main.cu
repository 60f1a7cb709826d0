// An inclusive prefix sum of any length: warp scans, a scan of the warps' totals, and recursion over the blocks.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

constexpr int kBlock = 128, kWarp = 32;

__device__ unsigned warpScan(unsigned v) {
    for (int offset = 1; offset < kWarp; offset *= 2) {
        const unsigned earlier = __shfl_up_sync(0xffffffff, v, offset);
        if (threadIdx.x % kWarp >= offset) v += earlier;
    }
    return v;
}

__global__ void scanBlocks(unsigned *data, unsigned *totals, int n) {
    __shared__ unsigned warpTotals[kBlock / kWarp];
    const int i = blockIdx.x * kBlock + threadIdx.x, warp = threadIdx.x / kWarp;
    unsigned v = warpScan(i < n ? data[i] : 0);
    if (threadIdx.x % kWarp == kWarp - 1) warpTotals[warp] = v;
    __syncthreads();
    if (warp == 0) {
        const unsigned scanned = warpScan(threadIdx.x < kBlock / kWarp ? warpTotals[threadIdx.x] : 0);
        if (threadIdx.x < kBlock / kWarp) warpTotals[threadIdx.x] = scanned;
    }
    __syncthreads();
    if (warp > 0) v += warpTotals[warp - 1];
    if (i < n) data[i] = v;
    if (threadIdx.x == kBlock - 1) totals[blockIdx.x] = v;
}

__global__ void addCarries(unsigned *data, const unsigned *totals, int n) {
    const int i = (blockIdx.x + 1) * kBlock + threadIdx.x;
    if (i < n) data[i] += totals[blockIdx.x];
}

static void scan(unsigned *data, int n) {
    const int blocks = (n + kBlock - 1) / kBlock;
    unsigned *totals;
    cudaMalloc(&totals, blocks * sizeof(unsigned));
    scanBlocks<<<blocks, kBlock>>>(data, totals, n);
    if (blocks > 1) {
        scan(totals, blocks);
        addCarries<<<blocks - 1, kBlock>>>(data, totals, n);
    }
    cudaFree(totals);
}

int main() {
    const int n = 17000;
    std::vector<unsigned> values(n), got(n);
    for (int i = 0; i < n; ++i) values[i] = i * 31 % 101;
    unsigned *data, running = 0;
    cudaMalloc(&data, n * sizeof(unsigned));
    cudaMemcpy(data, values.data(), n * sizeof(unsigned), cudaMemcpyHostToDevice);
    scan(data, n);
    cudaMemcpy(got.data(), data, n * sizeof(unsigned), cudaMemcpyDeviceToHost);
    int wrong = 0;
    for (int i = 0; i < n; ++i) wrong += got[i] != (running += values[i]);
    printf("last prefix %u\n%s\n", running, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
