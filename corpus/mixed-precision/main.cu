// A matrix of half pairs times a bfloat16 vector, summed in float and rounded to bfloat16.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <cstdio>
#include <cstring>

constexpr int kRows = 24, kColumns = 96;
typedef __nv_bfloat16 bf16;

__global__ void matvec(const __half2 *matrix, const bf16 *x, nv_bfloat16 *y) {
    float sum = 0;
    for (int pair = threadIdx.x; pair < kColumns / 2; pair += 32) {
        const float2 weights = __half22float2(matrix[blockIdx.x * kColumns / 2 + pair]);
        sum += weights.x * __bfloat162float(x[2 * pair]) + weights.y * (float)x[2 * pair + 1];
    }
    for (int offset = 16; offset; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x == 0) y[blockIdx.x] = __float2bfloat16_rn(sum);
}

// Each input is exact in its type, and so is each sum in float: only the last step rounds.
static float weight(int i) { return (i * i % 509 - 200) / 64.0f; }
static float input(int c) { return (c * 7 % 61 - 20) / 4.0f; }

int main() {
    __half matrix[kRows * kColumns];
    bf16 x[kColumns], *deviceX, *y;
    for (int i = 0; i < kRows * kColumns; ++i) matrix[i] = __float2half(weight(i));
    for (int c = 0; c < kColumns; ++c) x[c] = __float2bfloat16(input(c));
    __half2 *deviceMatrix;
    unsigned short got[kRows] = {};
    cudaMalloc(&deviceMatrix, sizeof matrix);
    cudaMalloc(&deviceX, sizeof x);
    cudaMalloc(&y, kRows * sizeof(bf16));
    cudaMemcpy(deviceMatrix, matrix, sizeof matrix, cudaMemcpyHostToDevice);
    cudaMemcpy(deviceX, x, sizeof x, cudaMemcpyHostToDevice);
    matvec<<<kRows, 32>>>(deviceMatrix, deviceX, y);
    cudaMemcpy(got, y, sizeof got, cudaMemcpyDeviceToHost);

    int wrong = 0;
    unsigned digest = 0;
    for (int r = 0; r < kRows; ++r) {
        float sum = 0;
        for (int c = 0; c < kColumns; ++c) sum += weight(r * kColumns + c) * input(c);
        unsigned bits;
        std::memcpy(&bits, &sum, sizeof bits);
        const unsigned nearestEven = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
        wrong += got[r] != nearestEven;
        digest = digest * 33 + nearestEven;
    }
    printf("digest %08x\n%s\n", digest, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
