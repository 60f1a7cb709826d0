// A failed launch or call is still reported after calls that succeed, and only once.
#include <cstdio>

__global__ void nothing() {}

void start() { nothing<<<1, 4096>>>(); }
void wait() { cudaDeviceSynchronize(); }

bool has_failed() {
    cudaDeviceSynchronize();
    return cudaGetLastError() != cudaSuccess;
}

struct Stream {
    void start() { nothing<<<1, 4096>>>(); }
    void Synchronize() { cudaDeviceSynchronize(); }
};
#define SynchronizeAll() do { cudaDeviceSynchronize(); } while (0)

bool has_failed(Stream *streams) {
    streams[0].Synchronize();
    return cudaGetLastError() != cudaSuccess;
}

bool has_any_failed() {
    SynchronizeAll();
    return cudaGetLastError() != cudaSuccess;
}

bool fails_through_members() {
    Stream stream;
    stream.start();
    if (!has_failed(&stream)) return false;
    stream.start();
    if (!has_any_failed()) return false;
    stream.start();
    stream.Synchronize();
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
    if (!fails_across_functions() || !fails_through_members()) return puts("FAIL");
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
