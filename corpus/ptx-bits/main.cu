// Inline PTX: a borrow chain, wide multiply, bit insert and search, funnel shift, a predicate, lane masks and a load.
#include <cuda_runtime.h>
#include <cstdint>
#include <cstdio>

constexpr int kCount = 80, kFields = 9;
#define LANES_FROM_HERE(out) asm("mov.u32 %0, " "%%lanemask_ge;" : "=r"(out))

__device__ __forceinline__ uint64_t subtract(uint64_t a, uint64_t b) {
    uint32_t low = a, high = a >> 32;
    __asm__ __volatile__("sub.cc.u32 %0, %0, %1;" : "+r"(low) : "r"((uint32_t)b));
    __asm__ __volatile__("subc.u32 %0, %0, %1;" : "+r"(high) : "r"((uint32_t)(b >> 32)));
    uint64_t joined;
    asm("mov.b64 %0, {%1, %2};" : "=l"(joined) : "r"(low), "r"(high));
    return joined;
}

__global__ void twiddle(const uint32_t *words, uint64_t *out) {
    const uint32_t i = threadIdx.x, b = words[kCount - 1 - i];
    uint32_t a, inserted, top, rotated, smaller, atOrAbove, ones, logic;
    uint64_t wide;
    asm volatile("ld.global.u32 %0, [%1];" : "=r"(a) : "l"(words + i) : "memory");
    asm("mul.wide.u32 %0, %1, %2;" : "=l"(wide) : "r"(a), "r"(b));
    asm("bfi.b32 %0, %1, %2, 8, 12;" : "=r"(inserted) : "r"(a), "r"(b));
    asm("bfind.u32 %0, %1;" : "=r"(top) : "r"(a >> (i % 32)));
    asm("shf.l.wrap.b32 %0, %1, %1, %2;" : "=r"(rotated) : "r"(a), "r"(i));
    asm("{\n\t.reg .pred p;\n\t"
        "setp.lt.s32 p, %1, %2;\n\t"
        "selp.b32 %0, %1, %2, p;\n\t}"
        : "=r"(smaller) : "r"(a), "r"(b));
    asm("popc.b32 %0, %1;" : "=r"(ones) : "r"(a));
    asm("lop3.b32 %0, %1, %2, %3, 0x96;" : "=r"(logic) : "r"(a), "r"(b), "r"(i));
    LANES_FROM_HERE(atOrAbove);
    const uint64_t fields[kFields] = {wide, subtract(wide, (uint64_t)b << 13), inserted, top, rotated,
                                      smaller, atOrAbove, ones, logic};
    for (int k = 0; k < kFields; ++k) out[i * kFields + k] = fields[k];
}

int main() {
    uint32_t words[kCount], *deviceWords;
    uint64_t got[kCount][kFields] = {}, *out, digest = 0;
    for (uint32_t i = 0; i < kCount; ++i) words[i] = i * 0x9e3779b9u;
    cudaMalloc(&deviceWords, sizeof words);
    cudaMalloc(&out, sizeof got);
    cudaMemcpy(deviceWords, words, sizeof words, cudaMemcpyHostToDevice);
    twiddle<<<1, kCount>>>(deviceWords, out);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);

    int wrong = 0;
    for (uint32_t i = 0; i < kCount; ++i) {
        const uint32_t a = words[i], b = words[kCount - 1 - i], lane = i % 32;
        uint32_t top = ~0u, ones = 0;
        for (uint32_t bit = 0; bit < 32; ++bit) {
            if (a >> lane >> bit & 1) top = bit;
            ones += a >> bit & 1;
        }
        const uint64_t wide = (uint64_t)a * b;
        const uint64_t want[kFields] = {wide, wide - ((uint64_t)b << 13), (b & ~0xfff00u) | (a & 0xfff) << 8, top,
                                        lane ? a << lane | a >> (32 - lane) : a, (int)a < (int)b ? a : b,
                                        ~0u << lane, ones, a ^ b ^ i};
        for (int k = 0; k < kFields; ++k) {
            wrong += got[i][k] != want[k];
            digest = digest * 33 + want[k];
        }
    }
    printf("digest %016llx\n%s\n", (unsigned long long)digest, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
