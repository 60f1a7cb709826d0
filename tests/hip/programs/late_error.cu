// A failed launch or call is still reported after calls that succeed, and only once.
#include <cstdio>

__global__ void nothing() {}

void start() { nothing<<<1, 4096>>>(); }
void wait() { cudaDeviceSynchronize(); }

bool has_failed() {
    cudaDeviceSynchronize();
    return cudaGetLastError() != cudaSuccess;
}

bool fails_across_functions() {
    nothing<<<1, 4096>>>();
    if (!has_failed()) return false;
    start();
    wait();
    if (cudaGetLastError() == cudaSuccess) return false;
    cudaMemset(nullptr, 0, 4);
    cudaDeviceSynchronize();
    return cudaGetLastError() != cudaSuccess;
}

int main() {
    if (!fails_across_functions()) return puts("FAIL");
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
