// Device code sees __CUDA_ARCH__ and host code does not, wherever the test is made.
#if __CUDA_ARCH__ >= 530
#include <cuda_fp16.h>
#endif
#include "check.h"

#ifdef __CUDA_ARCH__
#define SIDE 1
constexpr int tile = 32;
typedef float Real;
__constant__ int table[2] = {10, 11};
#else
#define SIDE 2
constexpr int tile = 4;
typedef double Real;
static const int table[2] = {20, 21};
#endif

static int constructions = 0;
static int counted = ++constructions + tile;

__host__ __device__ int by_macro() { return SIDE; }
__host__ __device__ int by_constant() { return tile + sizeof(Real) + table[1]; }
__host__ __device__ constexpr int at_compile_time() { return SIDE; }
__host__ __device__ int with_label(int rounds) {
    int total = 0;
again:
    total += SIDE;
    if (--rounds) goto again;
    return total;
}

#ifdef __CUDA_ARCH__
__device__ int twice_defined() { return 100; }
#else
int twice_defined() { return 200; }
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *, double) { return -1; }
#endif

namespace inner {
template <class Value> struct Box {
    Value value;
    __host__ __device__ Box(Value start) : value{start} { value += SIDE; }
    __host__ __device__ Value operator()() const {
#if __CUDA_ARCH__ == 800
        return value + __popc(7);
#else
        return value;
#endif
    }
};
}  // namespace inner

__device__ double sum = 2;
template <class Body> __global__ void call(Body body) { DEVICE_CHECK(body() == 1); }

__global__ void on_device() {
    int cells[at_compile_time()];
    DEVICE_CHECK(sizeof cells == 4 && by_macro() == 1 && by_constant() == 32 + 4 + 11);
    DEVICE_CHECK(with_label(3) == 3 && twice_defined() == 100 && inner::Box<int>(10)() == 14);
    DEVICE_CHECK(atomicAdd(&sum, 1.0) == 2);
#if __CUDA_ARCH__ >= 530
    DEVICE_CHECK(__half2float(__float2half(0.5f)) == 0.5f && __CUDA_ARCH__ == 800);
#endif
}

int main() {
    int cells[at_compile_time()];
    on_device<<<1, 1>>>();
    auto either = [] __host__ __device__() { return SIDE; };
    call<<<1, 1>>>(either);
    call<<<1, 1>>>([] __device__() { return SIDE; });
    CHECK(sizeof cells == 8 && by_macro() == 2 && by_constant() == 4 + 8 + 21 && either() == 2);
    CHECK(with_label(3) == 6 && twice_defined() == 200 && inner::Box<int>(10)() == 12);
    CHECK(constructions == 1 && counted == 5);
    return finish();
}
