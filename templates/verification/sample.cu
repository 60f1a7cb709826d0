// The program that `uncuda doctor` verifies, to see whether the installed tools work.
#include <cuda_runtime.h>

#include <cstdio>

__global__ void warpSums(int *sums) {
    int sum = threadIdx.x;
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x % warpSize == 0) sums[threadIdx.x / warpSize] = sum;
}

int main() {
    int sums[2] = {}, *device;
    cudaMalloc(&device, sizeof sums);
    warpSums<<<1, 64>>>(device);
    cudaMemcpy(sums, device, sizeof sums, cudaMemcpyDeviceToHost);
    printf("%d %d\n", sums[0], sums[1]);
}
