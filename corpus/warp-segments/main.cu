// Shuffles of 64-bit values, in segments of several widths, with source lanes out of range and in one branch only.
#include <cuda_runtime.h>
#include <cstdint>
#include <cstdio>

#define ALL_LANES (~0u)
#define SHUFFLE(kind, ...) __shfl_##kind##_sync(ALL_LANES, __VA_ARGS__)
constexpr int kCount = 128, kFields = 6;
__host__ __device__ constexpr long long token(int i) { return (i + 1) * 0x100000007LL; }

template <int Width, typename T> __device__ T segmentSum(T v) {
#pragma unroll
    for (int mask = Width >> 1; mask > 0; mask >>= 1) v += __shfl_xor_sync(uint32_t(-1), v, mask, Width);
    return v;
}

__global__ void exchange(long long (*out)[kFields]) {
    const int i = threadIdx.x, lane = i & 0x1f;
    out[i][0] = segmentSum<16>(token(i));
    out[i][1] = (long long)segmentSum<32>(double(i) + 0.5);
    out[i][2] = __shfl_sync(ALL_LANES, token(i), lane + 35);
    out[i][3] = SHUFFLE(up, token(i), 2, 4);
    out[i][4] = SHUFFLE(down, SHUFFLE(down, token(i), 20), 1);
    out[i][5] = -1;
    if (lane >= 16) out[i][5] = __shfl_sync(0xffff0000, token(i), 47 - lane);
}

int main() {
    long long got[kCount][kFields] = {}, (*out)[kFields];
    cudaMalloc(&out, sizeof got);
    exchange<<<1, kCount>>>(out);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);

    int wrong = 0;
    unsigned long long digest = 0;
    for (int i = 0; i < kCount; ++i) {
        const int lane = i % 32, base = i - lane, next = lane < 31 ? lane + 1 : lane;
        long long want[kFields] = {0, 32 * base + 512, token(base + (lane + 3) % 32), token(i % 4 < 2 ? i : i - 2),
                                   token(base + (next < 12 ? next + 20 : next)), lane < 16 ? -1 : token(base + 47 - lane)};
        for (int j = i & ~15; j <= (i | 15); ++j) want[0] += token(j);
        for (int k = 0; k < kFields; ++k) wrong += got[i][k] != want[k], digest = digest * 33 + want[k];
    }
    printf("digest %016llx\n%s\n", digest, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
