// A failed launch is still reported after calls that succeed, and only once.
#include <cstdio>

__global__ void nothing() {}

int main() {
    nothing<<<1, 4096>>>();
    cudaDeviceSynchronize();
    const bool peeked = cudaPeekAtLastError() != cudaSuccess;
    const bool got = cudaGetLastError() != cudaSuccess;
    puts(peeked && got && cudaGetLastError() == cudaSuccess ? "PASS" : "FAIL");
}
