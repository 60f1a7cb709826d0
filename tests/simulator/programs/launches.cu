// Every way to name a kernel and to pass it arguments.
#include <vector>

#include "check.h"

struct Pair { int first, second; };
struct Owner {
    int *cell;
    bool original = true;
    explicit Owner(int *cell) : cell(cell) {}
    Owner(const Owner &other) : cell(other.cell), original(false) {}
    ~Owner() { if (original) *cell = -1; }
};
__managed__ int seen;

__global__ void put(int value) { seen = value; }
__global__ void put(float value, int offset = 100) { seen = int(2 * value) + offset; }
__global__ void single(int value) { seen = value; }
__global__ void braced(Pair pair, int *absent) { seen = absent ? -1 : pair.first * 10 + pair.second; }
__global__ void owned(Owner owner) { *owner.cell += 1; }
__global__ void by_reference(int &cell) { cell += 5; }
__global__ void own_copy(int start, Pair pair) {
    start += threadIdx.x;
    pair.first += threadIdx.x;
    __syncthreads();
    DEVICE_CHECK(start == 7 + threadIdx.x && pair.first == 1 + threadIdx.x);
}
template <int Scale, class Real = float> __global__ void scaled(Real value) { seen = Scale * sizeof(value); }
template <class... Numbers> __global__ void summed(Numbers... numbers) { seen = (numbers + ...); }
template <class Body> __global__ void each(Body body) { body(threadIdx.x); }
namespace outer { template <class Box> struct Holder {}; template <class Box> __global__ void nested() { seen = 77; } }
extern "C" __global__ void __launch_bounds__(64) bounded() { seen = sizeof(__func__); }
__global__ void packed(char small, double wide, int *cell) { *cell = small + int(wide); }
__global__ void child(int depth) { atomicAdd(&seen, depth); }
__global__ void parent() { child<<<2, 3>>>(threadIdx.x + 1); }

struct Table { void (*kernel)(int); };
static void tail_call() { return single<<<1, 1>>>(31); }
static int result() { return cudaDeviceSynchronize() == cudaSuccess ? seen : -99; }

int main() {
    put<<<1, 1, 0, cudaStreamDefault>>>(3);
    CHECK(result() == 3);
    put<<<1, 1>>>(1.5f);
    CHECK(result() == 103);
    single<<<1, 1>>>(2.9);
    CHECK(result() == 2);
    braced<<<1, 1>>>({4, 2}, NULL);
    CHECK(result() == 42);
    scaled<3><<<1, 1>>>(1.0);
    CHECK(result() == 24);
    summed<<<1, 1>>>(1, 2L, 3.0f);
    CHECK(result() == 6);
    ::outer::nested<outer::Holder<outer::Holder<int>>><<<1, 64 >> 6>>>();
    CHECK(result() == 77);
    own_copy<<<2, 40>>>(7, {1, 2});
    each<<<1, 4>>>([scale = 3] __device__(int index) { DEVICE_CHECK(index * scale == 3 * threadIdx.x); });

    std::vector<Table> tables{{single}, {put}};
    int next = 0;
    if (tables.size()) tables[next++].kernel<<<2, 8>>>(11);
    CHECK(result() == 11 && next == 1);
    if (next) (*tables.data()->kernel)<<<1, 1>>>(12);
    CHECK(result() == 12);
    tail_call();
    CHECK(result() == 31);
    {
        Owner owner(&seen);
        owned<<<1, 1>>>(owner);
        CHECK(result() == 32);
    }
    by_reference<<<1, 1>>>(seen);
    CHECK(result() == 4);

    bounded<<<1, 65>>>();
    CHECK(cudaGetLastError() != cudaSuccess && result() == 4);
    bounded<<<1, 64>>>();
    CHECK(result() == 8);
    for (dim3 block : {dim3(0), dim3(1025), dim3(1, 1, 65), dim3(32, 33)}) {
        single<<<1, block>>>(0);
        CHECK(cudaPeekAtLastError() == cudaErrorInvalidConfiguration && result() == 8);
        CHECK(cudaGetLastError() == cudaErrorInvalidConfiguration && cudaGetLastError() == cudaSuccess);
    }
    single<<<dim3(1, 65536), 1>>>(0);
    CHECK(cudaGetLastError() == cudaErrorInvalidConfiguration);
    single<<<1, 1, 60000>>>(0);
    CHECK(cudaGetLastError() == cudaErrorInvalidValue);
    cudaFuncSetAttribute(single, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
    single<<<1, 1, 60000>>>(9);
    CHECK(result() == 9);

    char small = 3;
    double wide = 40;
    int *cell = &seen;
    void *arguments[] = {&small, &wide, &cell};
    const void *erased = reinterpret_cast<const void *>(packed);
    CHECK(cudaLaunchKernel(erased, 1, 1, arguments, 0, 0) == cudaSuccess && result() == 43);
    auto typed = scaled<2, char>;
    CHECK(cudaLaunchKernel((void *)typed, 1, 1, arguments, 0, 0) == cudaSuccess && result() == 2);

    parent<<<1, 2>>>();
    CHECK(result() == 2 + 6 * 1 + 6 * 2);
    return finish();
}
