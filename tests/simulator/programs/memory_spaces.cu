// Shared, constant and device variables in their many spellings, and what the memory API refuses.
#include "check.h"

__device__ struct Point { float x, y; __device__ Point() {} };
__shared__ int at_file_scope[64];
extern __shared__ int pool[];
extern __shared__ int pool[];
__constant__ int weights[4], bias = 3;
__device__ int *pointer_symbol;
namespace deep { __device__ long counters[2] = {5, 6}; }
__inline__ __device__ __forceinline__ int increment(int x) { return x + 1; }
__device__ int (*hook)(int) = increment;

template <class Element> __device__ Element *typed_pool() {
    extern __shared__ __align__(16) unsigned char bytes[];
    return reinterpret_cast<Element *>(&bytes);
}
template <int Count> __device__ int *own_cells() {
    static __shared__ int cells[Count];
    return cells;
}

__global__ void shared_spellings() {
    __shared__ alignas(128) char aligned[3];
    __shared__ Point points[64], origin;
    __shared__ struct { int low, high; } range;
    extern __shared__ int rows[][8];
    int self = threadIdx.x, other = 63 - self;
    at_file_scope[self] = pool[self] = points[self].x = self + blockIdx.x;
    if (self == 0) origin.y = range.high = blockIdx.x;
    __syncthreads();
    auto read = [=](int at) { return at_file_scope[at] + rows[at / 8][at % 8] + typed_pool<int>()[at] + points[at].x; };
    DEVICE_CHECK(read(other) == 4 * (other + blockIdx.x) && origin.y == blockIdx.x && range.high == blockIdx.x);
    DEVICE_CHECK(size_t(aligned) % 128 == 0 && own_cells<1>() != own_cells<2>() && own_cells<1>() == own_cells<1>());
    DEVICE_CHECK(__isShared(pool) && __isShared(points) && !__isShared(&self) && __isGlobal(&checks));
}

__global__ void symbols() {
    static int calls;
    DEVICE_CHECK(++calls == 1 && weights[2] == 8 && weights[1] == 0 && bias == 3 && *pointer_symbol == 0x01010101);
    deep::counters[1] += hook(1);
    int *heap = (int *)malloc(8);
    memcpy(heap, weights + 2, 8);
    DEVICE_CHECK(heap[1] == 9);
    free(heap);
}

int main() {
    shared_spellings<<<200, 64, 64 * sizeof(int)>>>();
    int values[2] = {8, 9}, *device, on_host = 0;
    long counters[2];
    size_t bytes;
    cudaMalloc(&device, 8);
    cudaMemset(device, 1, 8);
    cudaMemcpyToSymbol(weights, values, sizeof values, 8);
    cudaMemcpyToSymbol(pointer_symbol, &device, sizeof device);
    symbols<<<1, 1>>>();
    cudaMemcpyFromSymbol(counters, (const void *)&deep::counters, sizeof counters);
    CHECK(counters[0] == 5 && counters[1] == 8);
    CHECK(cudaGetSymbolSize(&bytes, weights) == cudaSuccess && bytes == 16);
    CHECK(cudaMemcpyToSymbol(weights, values, 8, 12) == cudaErrorInvalidValue);
    CHECK(cudaMemcpyToSymbol(on_host, values, 4) == cudaErrorInvalidSymbol);
    CHECK(cudaMemcpyToSymbol(&bias, values, 4) == cudaErrorInvalidSymbol);

    cudaPointerAttributes attributes;
    CHECK(cudaPointerGetAttributes(&attributes, device + 1) == cudaSuccess && attributes.type == cudaMemoryTypeDevice);
    CHECK(cudaPointerGetAttributes(&attributes, values) == cudaSuccess && attributes.type == cudaMemoryTypeUnregistered);
    CHECK(cudaFreeHost(device) == cudaErrorInvalidValue && cudaFree(device) == cudaSuccess);
    CHECK(cudaMalloc(&device, size_t(1) << 50) == cudaErrorMemoryAllocation);
    CHECK(cudaFree(nullptr) == cudaSuccess && cudaGetLastError() == cudaErrorMemoryAllocation);
    return finish();
}
