// half and bfloat16, with the functions that some ROCm lacks or rounds wrongly.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "check.h"

__global__ void add(__half *halves, __nv_bfloat162 *pair) {
    atomicAdd(&halves[threadIdx.x % 2], __float2half(1 + threadIdx.x % 2));
    atomicAdd(pair, __floats2bfloat162_rn(1, 2));
}

template <class To, class From> __device__ To converted(const From *from) { return static_cast<To>(*from); }

__global__ void check(const __half *halves, const __nv_bfloat162 *pair) {
    EXPECT(__half2float(halves[0]) == 32 && __half2float(halves[1]) == 64);
    EXPECT(__low2float(*pair) == 64 && __high2float(*pair) == 128);
    EXPECT(__half2int_rn(__float2half(2.75f)) == 3 && __half2int_rd(__float2half(-2.25f)) == -3);
    EXPECT(__half2float(__float2half_rz(2051.0f)) == 2050 && __half2float(__float2half_ru(-2051.0f)) == -2050);
    EXPECT(__half2float(__int2half_rd(2051)) == 2050 && __half2float(__short2half_ru(2049)) == 2050);
    EXPECT(__half2float(__float2half_rd(-1e-9f)) < 0 && __half2float(__float2half_rz(1e9f)) == 65504);
    EXPECT(__half2float(__hmax(halves[0], __shfl_xor_sync(3, halves[threadIdx.x], 1))) == 64 - 32 * threadIdx.x);
    EXPECT(__bfloat162float(__hmul(__float2bfloat16_rn(257), pair->x)) == 16384);
    const __nv_bfloat16 wide = __nv_bfloat16(halves[1]);
    EXPECT(__half2float((__half)wide) == 64 && __half2float(converted<__half, __nv_bfloat16>(&pair->y)) == 128);
}

int main() {
    __half *halves;
    __nv_bfloat162 *pair;
    cudaMalloc(&halves, 4);
    cudaMalloc(&pair, 4);
    cudaMemset(halves, 0, 4);
    cudaMemset(pair, 0, 4);
    add<<<1, 64>>>(halves, pair);
    check<<<1, 2>>>(halves, pair);
    return verdict();
}
