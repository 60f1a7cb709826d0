// Bitwise, wrapping, 64-bit and scoped atomics, and a floating-point maximum built on compare-and-swap.
#include <cuda_runtime.h>
#include <cstdint>
#include <cstdio>

typedef unsigned long long int u64;
struct Cells {
    u64 largest, parity;
    double peak;
    unsigned anyBits, allBits, countdown, lastTicket;
    int balance, perBlock[5], systemWide;
};

__host__ __device__ static unsigned scramble(unsigned i) { return (i * 40503u + 77u) & 0x0ffff0f0u | 0x100u; }

static __inline__ __device__ double atomicMax(double *cell, double value) {
    u64 *bits = (u64 *)cell, seen = *bits, assumed;
    do {
        assumed = seen;
        double larger = fmax(value, __longlong_as_double(assumed));
        seen = atomicCAS(bits, assumed, __double_as_longlong(larger));
    } while (assumed != seen);
    return __longlong_as_double(seen);
}

__global__ void hammer(Cells *c, unsigned *displaced) {
    __shared__ int count;
    const unsigned i = blockDim.x * blockIdx.x + threadIdx.x, word = scramble(i);
    if (!threadIdx.x) count = 0;
    __syncthreads();
    atomicOr(&c->anyBits, word);
    ::atomicAnd(&c->allBits, word);
    atomicXor(&c->parity, (u64)word << 20);
    atomicMax(&c->largest, (u64)word * word);
    atomicMax(&c->peak, word * 0.25);
    atomicDec(&c->countdown, 99u);
    atomicSub(&c->balance, (int)(i % 7));
    atomicAdd_system(&c->systemWide, 2);
    atomicAdd_block(&count, i % 3);
    atomicAdd(displaced, atomicExch(&c->lastTicket, i + 1));
    __syncthreads();
    if (!threadIdx.x) c->perBlock[blockIdx.x] = count;
}

int main() {
    const unsigned threads = 96, n = 5 * threads;
    Cells want = {}, got, *cells;
    want.allBits = ~0u;
    unsigned displaced = 0, *deviceDisplaced;
    cudaMalloc(&cells, sizeof(Cells));
    cudaMalloc(&deviceDisplaced, sizeof displaced);
    cudaMemset(deviceDisplaced, 0, sizeof displaced);
    cudaMemcpy(cells, &want, sizeof want, cudaMemcpyHostToDevice);
    hammer<<<5, threads>>>(cells, deviceDisplaced);
    cudaMemcpy(&got, cells, sizeof got, cudaMemcpyDeviceToHost);
    cudaMemcpy(&displaced, deviceDisplaced, sizeof displaced, cudaMemcpyDeviceToHost);

    for (unsigned i = 0; i < n; ++i) {
        u64 word = scramble(i);
        want.anyBits |= word;
        want.allBits &= word;
        want.parity ^= word << 20;
        if (word * word > want.largest) want.largest = word * word, want.peak = word * 0.25;
        want.countdown = want.countdown ? want.countdown - 1 : 99;
        want.balance -= i % 7;
        want.perBlock[i / threads] += i % 3;
    }
    // Every ticket is either displaced once or is the one left in the cell.
    bool ok = displaced + got.lastTicket == n * (n + 1) / 2 && got.systemWide == 2 * (int)n;
    ok &= got.anyBits == want.anyBits && got.allBits == want.allBits && got.parity == want.parity;
    ok &= got.largest == want.largest && got.peak == want.peak;
    ok &= got.countdown == want.countdown && got.balance == want.balance;
    for (int b = 0; b < 5; ++b) ok &= got.perBlock[b] == want.perBlock[b];
    printf("or %x and %x xor %llx\n", want.anyBits, want.allBits, want.parity);
    printf("largest %llu countdown %u balance %d\n", want.largest, want.countdown, want.balance);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
