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

// The thread's index takes more turns to reach the condition than the analysis follows one by one.
__global__ void delay_line(int *out) {
    __shared__ int tile[kThreads];
    int a0 = 0, a1 = 0, a2 = 0, a3 = 0, a4 = 0, a5 = 0, a6 = 0, a7 = 0, a8 = 0, b0 = 0, b1 = 0, b2 = 0, b3 = 0,
        b4 = 0, b5 = 0, b6 = 0, b7 = 0, b8 = 0, c0 = 0, c1 = 0, c2 = 0, c3 = 0, c4 = 0, c5 = 0, c6 = 0, c7 = 0,
        c8 = 0, d0 = 0, d1 = 0, d2 = 0, d3 = 0, d4 = 0, d5 = 0, d6 = 0, d7 = 0, d8 = 0;
    for (int turn = 0; turn < 36; ++turn) {
        a0 = a1; a1 = a2; a2 = a3; a3 = a4; a4 = a5; a5 = a6; a6 = a7; a7 = a8; a8 = b0; b0 = b1; b1 = b2; b2 = b3;
        b3 = b4; b4 = b5; b5 = b6; b6 = b7; b7 = b8; b8 = c0; c0 = c1; c1 = c2; c2 = c3; c3 = c4; c4 = c5; c5 = c6;
        c6 = c7; c7 = c8; c8 = d0; d0 = d1; d1 = d2; d2 = d3; d3 = d4; d4 = d5; d5 = d6; d6 = d7; d7 = d8;
        d8 = threadIdx.x;
    }
    if (a0 >= kLive) return;
    out[a0] = rotate(tile, a0, kLive);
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

template <class T> struct Twice {
    T value;
    __device__ explicit Twice(T once) : value(2 * once) {}
};

// The name stands for a type inside, so this is no recursion.
__device__ int doubled(int value) {
    typedef Twice<int> doubled;
    return doubled(value).value;
}

__global__ void hidden_name(int *out) { out[threadIdx.x] = doubled(threadIdx.x); }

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
    expect("delay", [](int *out) { delay_line<<<1, kThreads>>>(out); }, [](int t) { return t < kLive ? (t + 1) % kLive : 0; });
    expect("hidden name", [](int *out) { hidden_name<<<1, kThreads>>>(out); }, [](int t) { return 2 * t; });
    return verdict();
}
