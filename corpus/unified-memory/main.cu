// Managed allocations and variables, mapped pinned memory and a pitched volume, all touched by one kernel.
#include <cuda_runtime.h>
#include <cstdio>

constexpr int kWidth = 9, kHeight = 4, kDepth = 3, kCount = kWidth * kHeight * kDepth;
__managed__ int offset = 1;
__device__ __managed__ unsigned total;

__global__ void blend(cudaPitchedPtr volume, const int *mapped, int *managed) {
    const int x = threadIdx.x, y = threadIdx.y, z = blockIdx.x, i = (z * kHeight + y) * kWidth + x;
    const char *row = static_cast<const char *>(volume.ptr) + (z * volume.ysize + y) * volume.pitch;
    managed[i] += reinterpret_cast<const int *>(row)[x] * mapped[i] + offset;
    atomicAdd(&total, managed[i]);
}

int main() {
    int voxels[kCount], *pinned, *mapped, *managed;
    cudaSetDeviceFlags(cudaDeviceMapHost);
    cudaHostAlloc((void **)&pinned, sizeof voxels, cudaHostAllocMapped | cudaHostAllocPortable);
    cudaHostGetDevicePointer(&mapped, pinned, 0);
    cudaMallocManaged(&managed, sizeof voxels, cudaMemAttachGlobal);
    for (int i = 0; i < kCount; ++i) voxels[i] = i % 13, pinned[i] = i % 5, managed[i] = i;

    const cudaExtent extent = make_cudaExtent(kWidth * sizeof(int), kHeight, kDepth);
    cudaMemcpy3DParms copy = {0};
    cudaMalloc3D(&copy.dstPtr, extent);
    copy.srcPtr = make_cudaPitchedPtr(voxels, kWidth * sizeof(int), kWidth, kHeight);
    copy.extent = extent;
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
    offset += 41;
    blend<<<kDepth, dim3(kWidth, kHeight)>>>(copy.dstPtr, mapped, managed);
    cudaDeviceSynchronize();

    unsigned wrong = 0, want = 0;
    for (int i = 0; i < kCount; ++i) {
        wrong += managed[i] != i + i % 13 * (i % 5) + 42;
        want += i + i % 13 * (i % 5) + 42;
    }
    wrong += total != want;
    cudaFree(copy.dstPtr.ptr);
    cudaFree(managed);
    cudaFreeHost(pinned);
    printf("total %u\n%s\n", want, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
