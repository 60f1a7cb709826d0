// A portability layer: macros start its lambdas, and it reports back through a host function.
#include "check.h"

#define ON_DEVICE [=] __device__
#define ANYWHERE [=] __host__ __device__

[[nodiscard]] __device__ auto place() noexcept -> int { return threadIdx.x; }
template <class Body> __global__ void each(Body body) { body(place()); }

__global__ auto idle() -> void { (void)place(); }

int main() {
    int *cells, calls = 0;
    const int step = 3;
    cudaMalloc(&cells, 8 * sizeof *cells);
    each<<<1, 8, 0, cudaStreamDefault>>>(ON_DEVICE(int i) { cells[i] = step * i; });
    each<<<1, 8>>>(ANYWHERE(int i) -> void { cells[i] += 1; });
    each<<<1, 8>>>(ON_DEVICE(int i) { EXPECT(cells[i] == 3 * i + 1); });
    cudaLaunchHostFunc(cudaStreamDefault, [](void *count) { ++*static_cast<int *>(count); }, &calls);
    cudaStreamSynchronize(0);
    if (calls != 1) puts("the host function did not run");
    return verdict();
}
