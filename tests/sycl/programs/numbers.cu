// Math and conversions that SYCL lacks, or spells with other types. The expected values are from tables.
#include <cuComplex.h>
#include <cuda_fp16.h>
#include <math_constants.h>

#include "check.h"

__device__ float3 fminf(float3 a, float3 b) { return make_float3(fminf(a.x, b.x), fminf(a.y, b.y), fminf(a.z, b.z)); }
__device__ float atomicMax(float *address, float value) {
    return __int_as_float(atomicMax((int *)address, __float_as_int(value)));
}
__device__ bool near(double got, double wanted, double error) { return fabs(got - wanted) <= error * fabs(wanted); }

__global__ void numbers(float *highest, __half *halves, unsigned short *shorts, int two, float tiny) {
    EXPECT(pow(two, 3) == 8 && powf(two, 3) == 8 && sqrt(two * 8) == 4 && sizeof(sqrt(tiny)) == 4 && sizeof(pow(tiny, two)) == 8);
    EXPECT(fminf(make_float3(1, 5, 3), make_float3(4, two, 6)).y == 2 && fmaxf(two, 0) == 2);
    EXPECT(__fadd_ru(1, tiny) > 1 && __fadd_rd(1, tiny) == 1 && __fadd_rz(-1, tiny) > -1 && __dmul_rd(0.1, 3) < __dmul_ru(0.1, 3));
    EXPECT(__fdiv_rd(1, 3) < __fdiv_ru(1, 3) && __fsqrt_rd(two) < __fsqrt_ru(two) && __fdiv_rn(1, two) == 0.5f);
    EXPECT(__float2int_rn(2.5f) == 2 && __float2int_rd(-tiny) == -1 && __float2uint_rz(-5) == 0 && __float2int_rz(CUDART_INF_F) == 2147483647);
    EXPECT(__int2float_rz(16777219) == 16777218 && __int2float_ru(16777217) == 16777218 && __double2float_rd(0.1) < 0.1f);
    EXPECT(near(erfinv(0.5), 0.4769362762044699, 1e-14) && near(erfinvf(-0.999f), -2.3267538f, 1e-5) && erfinv(0.0) == 0);
    EXPECT(near(erfcinv(1e-100), 15.065574702592645, 1e-13) && near(normcdfinv(0.975), 1.959963984540054, 1e-14));
    EXPECT(near(erfcx(10.0), 0.05614099274382259, 1e-14) && near(normcdff(1), 0.8413447f, 1e-6) && near(j0(1.0), 0.7651976865579666, 1e-13));
    EXPECT(norm3df(2, 3, 6) == 7 && near(rsqrtf(two), CUDART_SQRT_HALF_F, 1e-6) && lroundf(-2.5f) == -3);
    EXPECT(cuCimagf(cuCmulf(make_cuComplex(1, 2), make_cuComplex(3, 4))) == 10 && cuCreal(cuCdiv(make_cuDoubleComplex(4, 2), make_cuDoubleComplex(0, 2))) == 1);
    EXPECT(__half2float(__int2half_rz(2051)) == 2050 && __half2float(__float2half_ru(1 + tiny * 1e5f)) > 1 && __half2int_rn(__float2half(2.5f)) == 2);
    atomicMax(highest, threadIdx.x);
    atomicAdd(halves + threadIdx.x % 2, __float2half(1 + threadIdx.x % 2));
    atomicCAS(shorts + 1, 0, 7);
}

int main() {
    struct Results { float highest; __half halves[2]; unsigned short shorts[2]; } *results;
    cudaMallocManaged(&results, sizeof *results);
    cudaMemset(results, 0, sizeof *results);
    numbers<<<1, 20>>>(&results->highest, results->halves, results->shorts, 2, 1e-10f);
    cudaDeviceSynchronize();
    if (results->highest != 19 || __half2float(results->halves[0]) != 10 || __half2float(results->halves[1]) != 20 ||
        results->shorts[0] != 0 || results->shorts[1] != 7)
        puts("an atomic went wrong");
    return verdict();
}
