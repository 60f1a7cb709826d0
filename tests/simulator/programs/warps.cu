// Masked warp calls, and the convergence that older code takes for granted.
#include "check.h"

__global__ void masks() {
    unsigned lane = threadIdx.x % 32;
    int swapped, same;
    if (lane % 2) swapped = __shfl_xor_sync(~0u, lane * 10, 1);
    else swapped = __shfl_xor_sync(~0u, lane * 100, 1);
    DEVICE_CHECK(swapped == (lane ^ 1) * (lane % 2 ? 100 : 10));
    unsigned half = lane < 16 ? 0xffff : 0xffff0000;
    DEVICE_CHECK(__ballot_sync(half, lane % 4 == 0) == (0x11111111 & half));
    DEVICE_CHECK(__reduce_add_sync(half, lane) == (lane < 16 ? 120 : 376) && __reduce_min_sync(~0u, int(lane) - 5) == -5);
    DEVICE_CHECK(__match_any_sync(~0u, lane / 8) == 0xffu << lane / 8 * 8 && !__match_all_sync(~0u, lane, &same) && !same);
    DEVICE_CHECK(__shfl_sync(~0u, 0.5 * lane, -1, 8) == 0.5 * (lane | 7));
    DEVICE_CHECK(__shfl_up_sync(~0u, lane, 3, 4) == (lane % 4 == 3 ? lane - 3 : lane));
    DEVICE_CHECK(__shfl_xor_sync(~0u, lane, 8, 8) == (lane & 8 ? lane - 8 : lane));
    if (lane >= 20) return;
    DEVICE_CHECK(__ballot_sync(~0u, 1) == 0xfffff && __all_sync(~0u, lane < 20));
}

__global__ void active_lanes() {
    unsigned lane = threadIdx.x % 32;
    for (unsigned round = 0; round <= lane % 4; ++round) DEVICE_CHECK(__activemask() == (0xf << round & 0xf) * 0x11111111u);
    DEVICE_CHECK(__activemask() == ~0u);
}

__device__ void fold(volatile int *cells, int self) {
    for (int span = 32; span; span /= 2) cells[self] += cells[self + span];
}

__global__ void lock_step_sums() {
    __shared__ int cells[96];
    __shared__ volatile int prefix[64];
    int self = threadIdx.x;
    cells[self] = self;
    __syncthreads();
    if (self < 32) {
        fold(cells, self);
        prefix[self] = 0;
        int sum = prefix[32 + self] = 1;
        for (int span = 1; span < 32; span *= 2) prefix[32 + self] = sum = sum + prefix[32 + self - span];
        DEVICE_CHECK(sum == self + 1 && (self || cells[0] == 63 * 32));
    }
}

template <int span, class Pointer> __device__ void exchange(Pointer cells, int self) { cells[self] += cells[self ^ span]; }
template <class Pointer> __device__ void exchange_twice(Pointer cells, int self) {
    exchange<2>(cells, self);
    exchange<4>(cells, self);
}
typedef volatile int Cell;

__global__ void volatile_by_another_name() {
    __shared__ int plain[32];
    int self = threadIdx.x;
    plain[self] = self;
    __syncthreads();
    Cell *named = plain;
    named[self] += named[self ^ 1];
    exchange_twice(named, self);
    exchange<8>((volatile int *)plain, self);
    DEVICE_CHECK(named[self] == (self < 16 ? 120 : 376));
}

__global__ void no_barrier_at_all() {
    __shared__ int tile[32];
    __shared__ int2 pairs[32];
    pairs[threadIdx.x] = {1, 2};
    pairs[threadIdx.x] = {pairs[threadIdx.x].y, 3};
    DEVICE_CHECK(pairs[threadIdx.x].x == 2);
    int *own = tile + threadIdx.x, *mirrored = &tile[31 - threadIdx.x];
    *own = threadIdx.x;
    int read = *mirrored;
    DEVICE_CHECK(read == 31 - threadIdx.x);
}

int main() {
    masks<<<2, 96>>>();
    active_lanes<<<1, 64>>>();
    lock_step_sums<<<3, 64>>>();
    volatile_by_another_name<<<1, 32>>>();
    no_barrier_at_all<<<1, 32>>>();
    return finish();
}
