// Where HIP differs from CUDA, the simulator differs too.
#define HIP_ENABLE_WARP_SYNC_BUILTINS
#include <hip/hip_runtime.h>
#include <hip/hip_bf16.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>

#include "check.h"

#if defined(__CUDACC__) || defined(__CUDA_ARCH__) || HIP_VERSION / 100000 != 603
#error "not ROCm 6.3"
#endif
static_assert(alignof(double4) == 32 && sizeof(float3) == 12 && warpSize == __AMDGCN_WAVEFRONT_SIZE, "");

#define PREFERRED __attribute__((enable_if(true, "")))
__device__ float atomicMin(float *, float) PREFERRED { return -7; }
__device__ void operator+=(float2 &sum, float2) PREFERRED { sum.x = -7; }
template <class Value> __host__ __device__ Value max(Value, Value) PREFERRED { return -7; }
template <class = void> __device__ __half __hmax(__half, __half) { return -7; }

__host__ __device__ int side() {
#ifdef __HIP_DEVICE_COMPILE__
    return 1;
#else
    return 2;
#endif
}

template <class Value, int Count> __global__ void wavefront(Value start) {
    HIP_DYNAMIC_SHARED(Value, pool)
    int lane = hipThreadIdx_x % warpSize;
    pool[threadIdx.x] = start;
    DEVICE_CHECK(__popcll(__ballot(1)) == warpSize && __shfl(lane, -1) == warpSize - 1 && __shfl(lane, -1, 32) == (lane | 31));
    DEVICE_CHECK(__any(threadIdx.x == 0) == (threadIdx.x < warpSize) && __shfl_down_sync(~0ull, lane, 16) == lane + 16 * (lane + 16 < warpSize));
    DEVICE_CHECK(__popc(0) - 1 > 0 && side() == 1 && min(1.5f, 2.5f) == 1.5f);
    auto tile = cooperative_groups::tiled_partition<16>(cooperative_groups::this_thread_block());
    DEVICE_CHECK(tile.shfl(lane, 3) == lane / 16 * 16 + 3);

    float cell = 0;
    float2 pair = make_float2(1, 2);
    pair += pair;
    DEVICE_CHECK(atomicMin(&cell, 1.0f) == -7 && pair.x == -7 && max(1.0f, 2.0f) == -7 && float(__hmax(__half(1), __half(2))) == 2);
    float3 triple = 2 * -make_float3(1, 2, 3) + make_float3(1, 1, 1);
    triple *= 2;
    DEVICE_CHECK(triple == make_float3(-2, -6, -10) && __bfloat162float(__float2bfloat16(257)) == 256);
}

int main() {
    hipDeviceProp_t properties;
    CHECK(hipGetDeviceProperties(&properties, 0) == hipSuccess && properties.warpSize == warpSize);
    CHECK(side() == 2 && min(1.5f, 2.5f) == 1);
    wavefront<int, 1><<<1, 2000>>>(0);
    CHECK(hipPeekAtLastError() == hipErrorInvalidConfiguration);
    CHECK(hipDeviceSynchronize() == hipSuccess && hipGetLastError() == hipSuccess);
    wavefront<int, 1><<<1u << 30, 4>>>(0);
    CHECK(hipGetLastError() == hipErrorInvalidConfiguration);
    hipLaunchKernelGGL(HIP_KERNEL_NAME(wavefront<float, 2>), dim3(2), dim3(128), 512, 0, 1);
    return finish();
}
