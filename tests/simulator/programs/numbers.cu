// Rounding, saturation, 16-bit floats, integer intrinsics and vector layout.
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math_constants.h>

#include "check.h"

static_assert(sizeof(float3) == 12 && alignof(float3) == 4 && alignof(float4) == 16 && alignof(double4) == 16, "");
static_assert(sizeof(uchar3) == 3 && alignof(short4) == 8 && alignof(int2) == 8 && alignof(__half2) == 4, "");

__device__ bool near(double value, double wanted) { return fabs(value - wanted) <= 1e-13 * fabs(wanted); }

// Every finite value survives a round trip, and the midpoint to the next goes to the even one.
__global__ void every_half() {
    unsigned short bits = blockIdx.x * blockDim.x + threadIdx.x, even = bits + bits % 2;
    if ((bits & 0x7fff) < 0x7bff) {
        float low = __half2float(__ushort_as_half(bits)), middle = (low + __half2float(__ushort_as_half(bits + 1))) / 2;
        DEVICE_CHECK(__half_as_ushort(__float2half(low)) == bits && __half_as_ushort(__float2half(middle)) == even);
        DEVICE_CHECK(__half_as_ushort(__float2half_rz(middle)) == bits && __half_as_ushort(__float2half_ru(middle)) == bits + (bits < 0x8000));
    }
    if ((bits & 0x7fff) < 0x7f80) DEVICE_CHECK(__bfloat16_as_ushort(__float2bfloat16(__uint_as_float(bits << 16 | 0x8000))) == even);
}

__global__ void intrinsics() {
    DEVICE_CHECK(__half_as_ushort(__float2half(1.0f)) == 0x3c00 && __half2float(__ushort_as_half(1)) == 0x1p-24f);
    DEVICE_CHECK(__hisinf(__float2half(65520.0f)) == 1 && __half2float(__float2half_rz(1e9f)) == 65504 && __hisnan(__float2half(CUDART_NAN_F)));
    DEVICE_CHECK(__half2float(__half(2048) + __half(1)) == 2048 && __half2int_rd(__half(-1.5f)) == -2);
    DEVICE_CHECK(__high2float(__hmax2(__floats2bfloat162_rn(1, 2), __floats2bfloat162_rn(0, 7))) == 7);
    DEVICE_CHECK(__fadd_ru(1, 1e-10f) == 1 + 0x1p-23f && __fadd_rd(1, -1e-10f) == 1 - 0x1p-24f && __fadd_rn(1, 1e-10f) == 1);
    DEVICE_CHECK(__ddiv_ru(1, 3) == nextafter(__ddiv_rd(1, 3), 1.0) && __fmaf_rz(1, 1, -1e-10f) < 1);
    DEVICE_CHECK(__int2float_ru(16777217) == 16777218 && __int2float_rz(-16777219) == -16777218 && __double2float_rd(0.1) < 0.1);
    DEVICE_CHECK(__float2int_rn(2.5f) == 2 && __float2int_rz(1e20f) == INT_MAX && __float2uint_rn(-4) == 0 && __float2int_rn(CUDART_NAN_F) == 0);
    DEVICE_CHECK(near(erfinv(0.5), 0.4769362762044699) && near(erfcinv(1e-20), 6.601580622355143) && near(normcdfinv(0.975), 1.959963984540054));
    DEVICE_CHECK(near(erfcx(200.0), 0.002820912657212047) && near(cyl_bessel_i0(2.0), 2.279585302336067) && sinpi(3.0) == 0 && cospif(1) == -1);
    DEVICE_CHECK(norm3df(2, 3, 6) == 7 && rsqrt(0.25f) == 2 && sizeof(rsqrt(1.0f)) == 4 && __saturatef(CUDART_NAN_F) == 0);
    DEVICE_CHECK(min(-1, 1u) == 1 && max(1.5f, 2.0) == 2 && min(CUDART_NAN_F, 1.0f) == 1 && sizeof(min(1L, 2L)) == 8);
    DEVICE_CHECK(__funnelshift_l(0x80000000, 1, 33) == 3 && __funnelshift_rc(1, 2, 40) == 2 && __fns(0b101100, 0, 2) == 3);
    DEVICE_CHECK(__hadd(INT_MAX, INT_MAX) == INT_MAX && __mul24(0x1ffffff, 2) == -2 && __mul64hi(-1, 1) == -1 && __clzll(1) == 63);
    DEVICE_CHECK(__vaddss4(0x7f80017f, 0x01ff0100) == 0x7f80027f && __vsadu4(0x01020304, 0x04030201) == 8 && __vcmpgts2(0x0001ffff, 0) == 0xffff0000);
    DEVICE_CHECK(__dp4a(int(0xff020304), 0x02020202, 1) == 17 && __dp2a_hi(0x00020003u, 0x04050000u, 0u) == 23);
    cuDoubleComplex quotient = cuCdiv(make_cuDoubleComplex(-5, 10), make_cuDoubleComplex(3, 4));
    DEVICE_CHECK(near(quotient.x, 1) && near(quotient.y, 2));
}

__device__ __half half_sum;
__device__ unsigned ring = 2;
__global__ void atomics() {
    atomicAdd(&half_sum, __half(1));
    atomicDec(&ring, 6);
    __syncthreads();
    DEVICE_CHECK(__half2float(half_sum) == 100 && ring == 0);
}

int main() {
    every_half<<<256, 256>>>();
    intrinsics<<<1, 1>>>();
    atomics<<<1, 100>>>();
    return finish();
}
