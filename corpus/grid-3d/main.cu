// A launch with six different extents, built-in indices copied as values, and their unsigned arithmetic.
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <cstdio>

struct Where { unsigned code, wrapped; };

__device__ unsigned flatten(uint3 index, dim3 extent) { return index.x + extent.x * (index.y + extent.y * index.z); }

__global__ void locate(Where *out) {
    const uint3 thread = threadIdx;
    const dim3 shape = blockDim;
    Where &mine = out[flatten(blockIdx, gridDim) * (shape.x * shape.y * shape.z) + flatten(thread, shape)];
    mine.code = thread.x + 10 * threadIdx.y + 100 * threadIdx .z + 1000 * (blockIdx.x + 10 * blockIdx.y + 100 * blockIdx.z);
    mine.wrapped = (threadIdx.x - 1) / 2 + (blockIdx.y - 2 > 5);
}

int main() {
    dim3 grid(2, 3), block{7, 5, 6};
    grid.z = 4;
    static Where got[2 * 3 * 4 * 7 * 5 * 6];
    Where *out;
    cudaMalloc(&out, sizeof got);
    locate<<<grid, block>>>(out);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    cudaFree(out);

    int wrong = 0;
    unsigned digest = 0, i = 0;
    for (const Where &where : got) {
        unsigned t = i % 210, b = i++ / 210;
        unsigned code = t % 7 + 10 * (t / 7 % 5) + 100 * (t / 35) + 1000 * (b % 2 + 10 * (b / 2 % 3) + 100 * (b / 6));
        unsigned wrapped = (t % 7 ? (t % 7 - 1) / 2 : 0x7fffffffu) + (b / 2 % 3 < 2);
        wrong += where.code != code || where.wrapped != wrapped;
        digest = digest * 33 + code + wrapped;
    }
    printf("%u threads, digest %08x\n%s\n", i, digest, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
