// A failed launch or allocation is still reported after calls that succeed, and only once.
#include <cstdio>

__global__ void nothing() {}

int main() {
    nothing<<<1, 4096>>>();
    cudaDeviceSynchronize();
    const bool peeked = cudaPeekAtLastError() != cudaSuccess;
    const bool got = cudaGetLastError() != cudaSuccess;
    const bool cleared = cudaGetLastError() == cudaSuccess;

    char *too_much;
    cudaMalloc(&too_much, size_t(1) << 60);
    nothing<<<1, 1>>>();
    puts(peeked && got && cleared && cudaGetLastError() == cudaErrorMemoryAllocation ? "PASS" : "FAIL");
}
