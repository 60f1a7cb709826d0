// A portability layer: macros start its lambdas, and it reports back through a host function.
#include "check.h"

#define ON_DEVICE [=] __device__
#define ANYWHERE [=] __host__ __device__

[[nodiscard]] __device__ auto place() noexcept -> int { return threadIdx.x; }
template <class Body> __global__ void each(Body body) { body(place()); }

__global__ auto idle() -> void { (void)place(); }

#define PLACE const int at = threadIdx.x;
// PoCL 7.1's usual way of running a work-group gets this loop wrong.
__global__ void mirror(int rounds) {
    PLACE
    __shared__ int row[64];
    row[at] = at;
    __syncthreads();
    for (int round = 0; round < rounds; ++round) {
        const int opposite = row[63 - at];
        __syncthreads();
        row[at] = opposite + at;
        __syncthreads();
    }
    EXPECT(row[at] == 63 + at);
}

int main() {
    mirror<<<1, 64>>>(2);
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
