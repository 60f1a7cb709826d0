// The ways in which real code declares shared memory and device variables, and launches kernels.
#include "check.h"

#define SHARED __shared__
#define CONSTANT __constant__
#define WEIGHT(i) weights[i]
#define MAKE_SETTER(name, value) __global__ void name##Setter(int *out) { *out = value; }

struct Counted {
    int value;
    __host__ __device__ Counted(int given = 5) : value(given) {}
    __host__ __device__ Counted(const Counted &other) : value(other.value) {}
};

CONSTANT float weights[] = {1, 2, 4}, bias = 8;
__constant__ struct { int low, high; } limits = {3, 5};
__constant__ const int primes[] = {2, 3, 5};
static __device__ int *target;
__managed__ int visits = 40;
extern __shared__ double everywhere[];
namespace inner { __device__ int level = 3; }

MAKE_SETTER(seven, 7)
MAKE_SETTER(nine, 9)

__device__ int &own_slot() {
    static __shared__ int slots[32];
    return slots[threadIdx.x];
}

__global__ void spaces(Counted counted) {
    SHARED int first[2], *pointer, grid[2][3];
    __shared__ __align__(64) char aligned[3];
    __shared__ union { int whole; unsigned char bytes[4]; } word;
    __shared__ Counted unconstructed[2];
    extern __shared__ volatile unsigned halves[];
    const auto late = [=](int at) -> int { return first[at] + [] { return grid[1][2]; }(); };
    own_slot() = threadIdx.x;
    if (threadIdx.x == 0) first[1] = 6, pointer = first, grid[1][2] = 7, word.whole = 0x0102, everywhere[0] = 1, unconstructed[1].value = 9;
    __syncthreads();
    EXPECT(own_slot() == threadIdx.x && pointer[1] == 6 && grid[1][2] == 7 && sizeof grid == 24 && word.bytes[1] == 1);
    EXPECT(size_t(aligned) % 64 == 0 && halves[1] == 0x3ff00000 && unconstructed[1].value == 9 && counted.value == 11);
    EXPECT(WEIGHT(2) + bias == 24 && sizeof weights == 12 && primes[threadIdx.x % 3] > 1 && inner::level == 3 && *target == 9);
    EXPECT(late(1) == 13);
    EXPECT(limits.low * limits.high == 15);
    const int bias = 1;
    atomicAdd(&visits, bias);
}

template <class T>
__global__ void deduced(T *out, const T *absent, T value) { *out = absent ? *absent : value; }

__global__ void rows() {
    const int rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    EXPECT(blockDim.x == 4 && blockDim.y == 2 && blockDim.z == 8 && __shfl_xor_sync(~0u, rank, 31) == (rank ^ 31));
}

// Intel's CPU compiler runs out of memory on this if each use asks the extension for the dynamic memory.
__global__ void neighbours(double *out) {
    everywhere[threadIdx.x] = threadIdx.x;
    __syncwarp();
    const double other = everywhere[threadIdx.x ^ 21];
    __syncthreads();
    out[threadIdx.x] = other;
}

// As glm does it: the pointer's type chooses among overloads, and converts the argument.
__device__ int width_of(int) { return 4; }
__device__ int width_of(double) { return 8; }
template <class T> __device__ T doubled(T x) { return x + x; }
__device__ int negated(double x) { return -x; }
template <class T> struct Each {
    __device__ static int call(int (*f)(T), int x) { return f(x); }
};
__global__ void callbacks() {
    EXPECT(Each<double>::call(width_of, 1) == 8 && Each<int>::call(width_of, 1) == 4);
    EXPECT(Each<int>::call(doubled, 21) == 42 && Each<double>::call(negated, 3) == -3);
}

int main() {
    callbacks<<<1, 1>>>();
    int *out;
    cudaMallocManaged(&out, sizeof *out);
    void (*setters[])(int *) = {sevenSetter, &nineSetter};
    for (auto setter : setters) setter<<<1, 1>>>(out);
    const float larger = 16;
    cudaMemcpyToSymbol(weights, &larger, sizeof larger, 2 * sizeof(float));
    cudaMemcpyToSymbol(target, &out, sizeof out);
    visits += 2;
    spaces<<<1, 32, 8>>>(11);
    deduced<int><<<1, 1>>>(out, NULL, 2.5);
    rows<<<3, dim3(4, 2, 8)>>>();
    double *swapped;
    cudaMallocManaged(&swapped, 64 * sizeof *swapped);
    neighbours<<<1, 64, 64 * sizeof(double)>>>(swapped);
    cudaDeviceSynchronize();
    if (swapped[32] != 53) puts("a lane read the wrong neighbour");
    if (visits != 74 || *out != 2) printf("visits %d, out %d\n", visits, *out);
    if (cudaMemcpyToSymbol(bias, weights, 8) != cudaErrorInvalidValue) puts("a copy ran past its symbol");
    return verdict();
}
