// Barriers and warp calls that only part of a block gets to. The host works out each answer with plain loops.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cstdio>

namespace cg = cooperative_groups;
const int THREADS = 96;
const unsigned ALL = 0xffffffff;

__device__ int warp_sum(int value) {
    for (int by = 16; by > 0; by /= 2) value += __shfl_xor_sync(ALL, value, by);
    return value;
}

// Each warp goes round a number of times of its own, and skips and leaves at its own turns.
__global__ void uneven_loops(int *out) {
    const int t = threadIdx.x, warp = t / 32;
    int total = 0;
    for (int turn = 0; turn < 3 + warp; ++turn) {
        if (turn == warp) continue;
        total += warp_sum(t + turn);
        if (warp == 1 && turn == 2) break;
    }
    out[t] = total;
}
int uneven_loops_at(int t) {
    int total = 0, warp = t / 32;
    for (int turn = 0; turn < (warp == 1 ? 3 : 3 + warp); ++turn)
        if (turn != warp) total += 32 * (32 * warp + turn) + 496;
    return total;
}

// Threads retire one round after another, and those left count each other.
__global__ void retiring(int *out) {
    const int t = threadIdx.x;
    out[t] = 0;
    for (int round = 0;; ++round) {
        for (int look = 0; look < 2; ++look)
            if (t % 4 == round && look == 1) return;
        out[t] += __syncthreads_count(1);
    }
}
int retiring_at(int t) { return t % 4 == 0 ? 0 : t % 4 == 1 ? 72 : t % 4 == 2 ? 120 : 144; }

__device__ int first_warp_gives_up(int value) {
    if (threadIdx.x < 32) return -1;
    return 1 + (threadIdx.x >= 64 ? warp_sum(value) : __popc(__ballot_sync(ALL, value & 1)));
}
__global__ void within_expressions(int *out, const int *null) {
    const int t = threadIdx.x;
    const bool is_seen = t >= 64 && __any_sync(ALL, t == 70);
    out[t] = first_warp_gives_up(t) + 100000 * is_seen;
    if (t > THREADS) out[t] = warp_sum(null[t]);
}
int within_expressions_at(int t) { return t < 32 ? -1 : t < 64 ? 17 : 100000 + 1 + 32 * 64 + 496; }

__global__ void partial_warps(int *out) {
    const int t = threadIdx.x;
    if (t % 3 == 0) {
        cg::coalesced_group active = cg::coalesced_threads();
        out[t] = 100 * active.size() + cg::exclusive_scan(active, 1) + 10000 * cg::reduce(active, t, cg::greater<int>());
    } else {
        const unsigned mask = __activemask();
        out[t] = __popc(__match_any_sync(mask, t % 3)) + 100 * __reduce_min_sync(mask, t);
    }
}
int partial_warps_at(int t) {
    int like = 0, before = 0, last = 0, least = THREADS;
    for (int other = t / 32 * 32; other < t / 32 * 32 + 32; ++other) {
        if (other % 3 == t % 3) like++, before += other < t, last = other;
        if (other % 3 && other < least) least = other;
    }
    return t % 3 ? like + 100 * least : 100 * like + before + 10000 * last;
}

// From before Volta: nothing orders the last steps but that a warp runs as one.
__device__ void last_steps(volatile int *cells, int t) {
    for (int by = 32; by > 0; by /= 2) cells[t] += cells[t + by];
}
__global__ void in_lock_step(int *out) {
    __shared__ int cells[THREADS];
    const int t = threadIdx.x;
    cells[t] = t * t;
    __syncthreads();
    if (t < 32) last_steps(cells, t);
    __syncthreads();
    out[t] = cells[0];
}
int in_lock_step_at(int) { return 63 * 64 * 127 / 6; }

// The same with no `volatile`, and no barrier at all.
__global__ void never_waits(int *out) {
    __shared__ int cells[THREADS];
    int *own = &cells[threadIdx.x];
    *own = 3 * threadIdx.x;
    out[threadIdx.x] = cells[threadIdx.x ^ 31];
    const int stored = *own = threadIdx.x;
    out[threadIdx.x] += 1000 * (stored + cells[threadIdx.x ^ 1]);
}
int never_waits_at(int t) { return 3 * (t ^ 31) + 1000 * (t + (t ^ 1)); }

__global__ void wide_values(int *out) {
    const int t = threadIdx.x;
    if (t >= 64) { out[t] = 0; return; }
    const long long far = __shfl_down_sync(ALL, (1LL << 40) * t, 3, 8);
    const auto tile = cg::tiled_partition<4>(cg::this_thread_block());
    int turns = 0;
    do ++turns; while (__any_sync(ALL, turns < t / 16));
    out[t] = int(far >> 40) + 100 * int(tile.shfl(make_float3(1, t, 2), 3).y) + 10000 * turns;
}
int wide_values_at(int t) { return t >= 64 ? 0 : (t % 8 < 5 ? t + 3 : t) + 100 * (t | 3) + 10000 * (t < 32 ? 1 : 3); }

// The block that finishes last reads what the others have published.
__device__ volatile float published[3];
__device__ unsigned finished;
__global__ void last_block(int *out) {
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        published[blockIdx.x] = 0.5f + blockIdx.x;
        __threadfence();
        is_last = atomicAdd(&finished, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last) out[threadIdx.x] = 2 * published[threadIdx.x % 3];
}
int last_block_at(int t) { return 1 + t % 3 * 2; }

// The thread's index takes more turns to reach the condition than the analysis follows one by one.
__global__ void delay_line(int *out) {
    int a0 = 0, a1 = 0, a2 = 0, a3 = 0, a4 = 0, a5 = 0, a6 = 0, a7 = 0, a8 = 0, b0 = 0, b1 = 0, b2 = 0, b3 = 0,
        b4 = 0, b5 = 0, b6 = 0, b7 = 0, b8 = 0, c0 = 0, c1 = 0, c2 = 0, c3 = 0, c4 = 0, c5 = 0, c6 = 0, c7 = 0,
        c8 = 0, d0 = 0, d1 = 0, d2 = 0, d3 = 0, d4 = 0, d5 = 0, d6 = 0, d7 = 0, d8 = 0;
    for (int turn = 0; turn < 36; ++turn) {
        a0 = a1; a1 = a2; a2 = a3; a3 = a4; a4 = a5; a5 = a6; a6 = a7; a7 = a8; a8 = b0; b0 = b1; b1 = b2; b2 = b3;
        b3 = b4; b4 = b5; b5 = b6; b6 = b7; b7 = b8; b8 = c0; c0 = c1; c1 = c2; c2 = c3; c3 = c4; c4 = c5; c5 = c6;
        c6 = c7; c7 = c8; c8 = d0; d0 = d1; d1 = d2; d2 = d3; d3 = d4; d4 = d5; d5 = d6; d6 = d7; d7 = d8;
        d8 = threadIdx.x;
    }
    out[a0] = -1;
    if (a0 / 32 == 1) out[a0] = warp_sum(a0);
}
int delay_line_at(int t) { return t / 32 == 1 ? (32 + 63) * 32 / 2 : -1; }

int failures = 0;
void check(const char *name, const int *on_device, int (*expected)(int)) {
    int out[THREADS];
    cudaMemcpy(out, on_device, sizeof out, cudaMemcpyDeviceToHost);
    for (int t = 0; t < THREADS; ++t)
        if (out[t] != expected(t) && failures++ < 9) printf("%s: thread %d has %d, not %d\n", name, t, out[t], expected(t));
}
#define CHECK(kernel, ...) kernel<<<1, THREADS>>>(__VA_ARGS__); check(#kernel, out, kernel##_at)

int main() {
    int *out;
    cudaMallocManaged(&out, THREADS * sizeof(int));  // Oclgrind has no shared virtual memory, so there it is mirrored.
    CHECK(uneven_loops, out);
    CHECK(retiring, out);
    CHECK(within_expressions, out, nullptr);
    CHECK(partial_warps, out);
    CHECK(in_lock_step, out);
    CHECK(never_waits, out);
    CHECK(wide_values, out);
    CHECK(delay_line, out);
    last_block<<<3, THREADS>>>(out);
    check("last_block", out, last_block_at);
    failures += out[1] != 3 || cudaFree(out) != cudaSuccess;
    puts(failures ? "FAIL" : "PASS");
}
