// What nvcc accepts and clang refuses or reads differently, and overloads that HIP has too.
#include "check.h"

#define mark "!"
static_assert(sizeof "a"mark == 3, "");
#define HALF 0.5f
typedef float4 real4;
struct Counter { int count = 7; };
struct Halver { __host__ __device__ int apply(int value) const; };
int Halver::apply(int value) const { return value / 2; }

// Not what HIP's own operator computes.
__device__ float2 &operator*=(float2 &a, const float2 &b) {
    return a = make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
__device__ float atomicMax(float *cell, float value) { return __int_as_float(atomicMax((int *)cell, __float_as_int(value))); }
__device__ Counter __shfl_sync(unsigned mask, Counter c, int lane) { return {__shfl_sync(mask, c.count, lane) + 1}; }
template <class T> __device__ T fma(T a, T b, T c, T d) { return a * b * c + d; }
template <> __device__ float2 fma(float2 a, float2 b, float2 c, float2 d) { return make_float2(a.x * b.x * c.x + d.x, 0); }
template <class T> __device__ T twice(T value) { return value + value; }

__global__ void dialect(int wide) {
    float4 first{1.5f};
    real4 pair = {1, 2}, zero = {0};
    int2 flat[2] = {1, 2, 3};
    EXPECT(first.x == 1.5f && first.w == 0 && pair.y == 2 && pair.z == 0 && zero.y == 0);
    EXPECT(flat[0].y == 2 && flat[1].x == 3 && flat[1].y == 0);

    const float4 from_number{wide}, from_vector{pair}, from_macro = {HALF}, from_call{make_float4(1, 2, 3, 4)};
    EXPECT(from_number.x == 2 && from_number.w == 0 && from_vector.y == 2 && from_macro.x == 0.5f && from_macro.y == 0);
    EXPECT(from_call.w == 4 && uint2{blockDim.x}.x == 1 && uint2{blockDim.x}.y == 0);

    float narrowed[] = {wide};
    register int two = narrowed[0];
    __shared__ Counter counters[2];
    __device__ __shared__ float largest;
    counters[1].count = Halver().apply(8);
    largest = 1;
    atomicMax(&largest, 3.0f);
    EXPECT(counters[1].count == 4 && sizeof counters == 8 && largest == 3);

    EXPECT(__shfl_sync(1, counters[1], 0).count == 5);

    float2 i = make_float2(0, 1);
    i *= make_float2(0, 1);
    EXPECT(i.x == -1 && i.y == 0);
    EXPECT(fma(i, i, i, i).x == -2 && fma(wide, 2, 3, 4) == 16);

    auto rank = threadIdx.x;
    uint3 place = blockDim;
    rank += twice(blockDim.x);
    EXPECT(rank == 2 && place.z == 1);

    unsigned char byte = 255;
#pragma unroll
    EXPECT(min(-two, 5u) == 5 && min(byte, 7) / 2 == 3 && max(1.5f, 0.25) == 1.5);
    EXPECT(__popc(two) - __popc(7) < 0 && __ffs(0) - 1 < 0);
}

int main() {
    size_t large = size_t(1) << 40;
    if (min(1.5f, 2.5f) != 1.5f || max(large, large + 1) != large + 1 || isnan(rsqrtf(4)) || rsqrtf(4) != 0.5f) return puts("FAIL");
    dialect<<<1, 1>>>(2);
    return verdict();
}
