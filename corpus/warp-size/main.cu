// The warp size from the device's properties, from an attribute and in a kernel, with a last warp that is not full.
#include <cuda_runtime.h>
#include <cstdio>

constexpr int kThreads = 2 * 5 * 8;

__global__ void leaders(int3 *out, int hostWarpSize) {
    __shared__ int slots[kThreads];
    const int rank = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    const int lane = rank & (warpSize - 1), first = rank - lane, members = min(warpSize, kThreads - first);
    const unsigned mask = members == 32 ? 0xffffffffu : (1u << members) - 1;
    slots[rank] = 3 * rank;
    __syncwarp(mask);
    out[rank] = make_int3(__shfl_sync(mask, rank, members - 1, warpSize), slots[first + (lane + 1) % members],
                          rank / hostWarpSize + __popc(__ballot_sync(mask, 1)));
}

int main() {
    cudaDeviceProp properties = {}, *byPointer = &properties;
    int attribute = 0;
    cudaGetDeviceProperties(byPointer, 0);
    cudaDeviceGetAttribute(&attribute, cudaDevAttrWarpSize, 0);
    int3 got[kThreads] = {}, *out;
    cudaMalloc(&out, sizeof got);
    leaders<<<1, dim3(2, 5, 8)>>>(out, byPointer->warpSize);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);

    int wrong = properties.warpSize != 32 || attribute != 32, sum = 0;
    for (int rank = 0; rank < kThreads; ++rank) {
        const int first = rank / 32 * 32, last = first == 64 ? kThreads - 1 : first + 31;
        wrong += got[rank].x != last || got[rank].y != 3 * (rank == last ? first : rank + 1);
        wrong += got[rank].z != rank / 32 + last - first + 1;
        sum += last;
    }
    printf("sum of last ranks %d\n%s\n", sum, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
