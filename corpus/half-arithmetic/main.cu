// half and half2 by their short names: operators, maximum, shuffles, bit patterns, overflow and subnormals.
#include <cuda_fp16.h>
#include <cstdio>

constexpr int kCount = 64;
struct Row { float polynomial, larger, neighbour, low, high; unsigned short bits; };

__global__ void compute(const float *edges, Row *rows) {
    const int i = threadIdx.x;
    half x = __int2half_rn(i - 30), y = __float2half_rn(0.5f);
    half p = x * y + x;
    p -= y;
    half2 pair = __hmul2(__half2half2(x), __floats2half2_rn(0.25f, -2.0f)) + __lowhigh2highlow(__halves2half2(x, y));
    float2 both = __half22float2(pair);
    rows[i] = {float(p), __half2float(__hmax(x, -x)), __half2float(__shfl_xor_sync(~0u, x, 17)),
               both.x, both.y, __half_as_ushort(__float2half(edges[i % 8]))};
}

int main() {
    const float edges[8] = {1.0f, -2.0f, 65504.0f, 65520.0f, 0x1p-24f, 0x1p-25f, 0x1.8p-24f, 1.0f + 0x1.8p-10f};
    const unsigned short bits[8] = {0x3c00, 0xc000, 0x7bff, 0x7c00, 0x0001, 0x0000, 0x0002, 0x3c02};
    Row got[kCount] = {}, *rows;
    float *deviceEdges;
    cudaMalloc(&rows, sizeof got);
    cudaMalloc(&deviceEdges, sizeof edges);
    cudaMemcpy(deviceEdges, edges, sizeof edges, cudaMemcpyHostToDevice);
    compute<<<1, kCount>>>(deviceEdges, rows);
    cudaMemcpy(got, rows, sizeof got, cudaMemcpyDeviceToHost);

    int wrong = 0;
    double sum = 0;
    for (int i = 0; i < kCount; ++i) {
        float x = i - 30;
        const Row &r = got[i];
        wrong += r.polynomial != 1.5f * x - 0.5f || r.larger != (x < 0 ? -x : x) || r.neighbour != (i ^ 17) - 30;
        wrong += r.low != x / 4 + 0.5f || r.high != -x || r.bits != bits[i % 8];
        sum += 1.5f * x - 0.5f;
    }
    printf("polynomial sum %.1f\n%s\n", sum, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
