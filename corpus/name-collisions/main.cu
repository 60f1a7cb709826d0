// The program's own names that look like CUDA's or like another GPU language's, and CUDA words in text.
#include <cuda_runtime.h>
#include <cstdio>

/* Not code: cudaDeviceSynchronize(); k<<<1, 2>>>(); __shfl_sync(mask, v, 0) */
#define CUDA_BLOCK 24
#define NAME_OF(token) #token

struct Machine {
    int warpSize, cudaCores;
    __host__ __device__ int lanes() const { return warpSize * this->cudaCores; }
};

namespace sycl { __device__ int range(int group) { return group % 5; } }
__device__ int clamp(int generic, int pipe) { return generic > pipe ? pipe : generic; }
__device__ int get_global_id(int read_only) { return read_only + blockIdx.x * blockDim.x + threadIdx.x; }
static int cudaBlocksFor(int count) { return (count + CUDA_BLOCK - 1) / CUDA_BLOCK; }

__global__ void mix(int *buffer, Machine device, int uncuda) {
    int id = get_global_id(0), hipError = sycl::range(id), barrier = clamp(id, 40);
    buffer[id] = device.lanes() + device.warpSize * hipError + barrier * uncuda;
}

int main() {
    const int count = 2 * CUDA_BLOCK;
    Machine machine{7, 3};
    int got[count] = {}, *buffer;
    cudaError_t cudaStatus = cudaMalloc(&buffer, sizeof got);
    mix<<<cudaBlocksFor(count), CUDA_BLOCK>>>(buffer, machine, '<' - '>');
    cudaMemcpy(got, buffer, sizeof got, cudaMemcpyDeviceToHost);
    cudaFree(buffer);

    int wrong = cudaStatus != cudaSuccess;
    for (int id = 0; id < count; ++id) wrong += got[id] != 21 + 7 * (id % 5) - 2 * (id > 40 ? 40 : id);
    puts("cudaMalloc(&p, n); \"<<<\" \\"); // a string that ends in a backslash, then cudaFree(p)
    puts(R"cuda(#include <cuda_runtime.h> )" __syncthreads();)cuda");
    printf("%s is %d\n%s\n", NAME_OF(cudaCores), machine.cudaCores, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
