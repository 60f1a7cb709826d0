// Integer, packed and rounding intrinsics exactly, and fast or CUDA-only math functions within a tolerance.
#include <cuda_runtime.h>
#include <math_constants.h>
#include <cmath>
#include <cstdio>

constexpr int kCount = 100, kExact = 10, kClose = 6;
struct Results { long long exact[kExact]; float close[kClose]; };

__global__ void evaluate(const unsigned *words, Results *out) {
    const int i = threadIdx.x;
    const unsigned a = __ldg(words + i), b = __ldg(&words[kCount - 1 - i]);
    const float x = (i - 50) * 0.125f, nearOne = 1.0f + (i + 1) * 0x1p-13f;
    float sine, cosine;
    __sincosf(x / 4, &sine, &cosine);
    out[i] = {{__popcll((unsigned long long)a << 20), __ffs(a << 3), __mulhi(a, b), __sad(i, 40, 5), __vadd4(a, b),
               __dp4a(a, b, 1u), __float2int_rd(x), __float2uint_rz(x), max(-1LL, (long long)i - 9),
               __float_as_uint(__fadd_rn(__fmul_rn(nearOne, nearOne), -1.0f))},
              {__expf(x / 4), sine - cosine, sinpif(x), rcbrtf(i + 1.0f), __frcp_rn(i + CUDART_PI_F), normcdff(x)}};
}

int main() {
    unsigned words[kCount], *deviceWords;
    static Results got[kCount];
    Results *out;
    for (unsigned i = 0; i < kCount; ++i) words[i] = i * i * 0x85ebca6bu;
    cudaMalloc(&deviceWords, sizeof words);
    cudaMalloc(&out, sizeof got);
    cudaMemcpy(deviceWords, words, sizeof words, cudaMemcpyHostToDevice);
    evaluate<<<1, kCount>>>(deviceWords, out);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);

    int wrong = 0;
    unsigned digest = 0;
    for (int i = 0; i < kCount; ++i) {
        const unsigned a = words[i], b = words[kCount - 1 - i];
        const double x = (i - 50) * 0.125, nearOne = 1 + (i + 1) * 0x1p-13;
        unsigned bytewise = 0, dot = 1, unfusedBits;
        for (int shift = 0; shift < 32; shift += 8) {
            bytewise |= ((a >> shift) + (b >> shift) & 255) << shift;
            dot += (a >> shift & 255) * (b >> shift & 255);
        }
        const float unfused = float(nearOne * nearOne) - 1.0f;
        memcpy(&unfusedBits, &unfused, sizeof unfused);
        const long long exact[kExact] = {__builtin_popcount(a), __builtin_ffs(a << 3), (long long)int(a) * int(b) >> 32,
                                         std::abs(i - 40) + 5, bytewise, dot, (long long)std::floor(x),
                                         x < 0 ? 0 : (long long)x, i < 8 ? -1 : i - 9, unfusedBits};
        const double close[kClose] = {std::exp(x / 4), std::sin(x / 4) - std::cos(x / 4), std::sin(M_PI * x),
                                      1 / std::cbrt(i + 1.0), 1 / (i + M_PI), std::erfc(-x / std::sqrt(2.0)) / 2};
        for (int k = 0; k < kExact; ++k) wrong += got[i].exact[k] != exact[k], digest = digest * 33 + exact[k];
        for (int k = 0; k < kClose; ++k) wrong += !(std::fabs(got[i].close[k] - close[k]) < 2e-5);
    }
    printf("digest %08x\n%s\n", digest, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
