// Barriers that only some threads reach. Each kernel's result is worked out again on the host.
#include "check.h"

#define WAIT() __syncthreads()
constexpr int kThreads = 48, kLive = 29;

__device__ int rotate(int *tile, int value, int count) {
    tile[threadIdx.x] = value;
    __syncthreads();
    const int next = tile[(threadIdx.x + 1) % count];
    __syncthreads();
    return next;
}

__global__ void in_a_branch(int *out, int count) {
    __shared__ int tile[kThreads];
    if (threadIdx.x < count) {
        int &slot = tile[threadIdx.x];
        slot = 10 * threadIdx.x;
        WAIT();
        out[threadIdx.x] = tile[count - 1 - threadIdx.x];
    } else
        out[threadIdx.x] = -1;
}

__global__ void return_from_a_search(int *out, const int *limits) {
    __shared__ int tile[kThreads];
    for (int step = 0; step < 3; ++step) {
        if (limits[step] <= int(threadIdx.x)) return;
        out[threadIdx.x] += 100;
    }
    const int count = limits[2];
    const int twice = 2 * rotate(tile, threadIdx.x, count);
    out[threadIdx.x] += twice;
}

__global__ void votes(int *out, int count) {
    if (threadIdx.x >= count) return;
    int rounds = 0;
    out[threadIdx.x] = __syncthreads_count(threadIdx.x % 2) + 100 * threadIdx.x;
    if (__syncthreads_and(threadIdx.x < count)) out[threadIdx.x] += 10000;
    do ++rounds;
    while (__syncthreads_or(rounds < int(threadIdx.x)));
    out[threadIdx.x] += 100000 * rounds;
}

__global__ void uneven_loop(int *out, int total) {
    __shared__ int tile[kThreads];
#pragma unroll 1
    for (int i = threadIdx.x; i < total; i += blockDim.x) {
        tile[threadIdx.x] = i;
        __syncthreads();
        out[threadIdx.x] += tile[0];
        __syncthreads();
        if (i % 2) continue;
        out[threadIdx.x] += 1000;
    }
}

__device__ void last_warp(volatile int *sums, int lane) {
    sums[lane] += sums[lane + 16];
    sums[lane] += sums[lane + 8];
    for (int by = 4; by > 0; by /= 2) sums[lane] += sums[lane + by];
}

__global__ void lock_step(int *out) {
    __shared__ int sums[kThreads];
    sums[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x < 16) last_warp(sums, threadIdx.x);
    if (threadIdx.x == 0) out[0] = sums[0];
}

template <class Launch, class Expected>
void expect(const char *name, Launch launch, Expected expected) {
    int *out;
    cudaMallocManaged(&out, kThreads * sizeof(int));
    memset(out, 0, kThreads * sizeof(int));
    launch(out);
    cudaDeviceSynchronize();
    for (int t = 0; t < kThreads; ++t)
        if (out[t] != expected(t)) printf("%s: thread %d has %d, not %d\n", name, t, out[t], expected(t));
    cudaFree(out);
}

int main() {
    int *limits;
    cudaMallocManaged(&limits, 3 * sizeof(int));
    limits[0] = 40, limits[1] = 35, limits[2] = kLive;
    expect("branch", [](int *out) { in_a_branch<<<1, kThreads>>>(out, kLive); },
           [](int t) { return t < kLive ? 10 * (kLive - 1 - t) : -1; });
    expect("search", [=](int *out) { return_from_a_search<<<1, kThreads>>>(out, limits); },
           [](int t) { return t >= 40 ? 0 : t >= 35 ? 100 : t >= kLive ? 200 : 300 + 2 * ((t + 1) % kLive); });
    expect("votes", [](int *out) { votes<<<1, kThreads>>>(out, kLive); },
           [](int t) { return t < kLive ? 14 + 100 * t + 10000 + 100000 * 28 : 0; });
    expect("loop", [](int *out) { uneven_loop<<<1, kThreads>>>(out, kThreads + kLive); },
           [](int t) { return (t < kLive ? kThreads : 0) + (t % 2 ? 0 : t < kLive ? 2000 : 1000); });
    expect("lock step", [](int *out) { lock_step<<<1, kThreads>>>(out); }, [](int t) { return t ? 0 : 31 * 32 / 2; });
    return verdict();
}
