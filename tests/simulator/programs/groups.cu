// Cooperative groups, from coalesced lanes to the whole grid.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "check.h"
namespace cg = cooperative_groups;

struct Triple { int x, y, z; };
__device__ int cells[6 * 128];

__device__ int sum_through_memory(cg::thread_group group, int *scratch, int value) {
    for (int span = group.size() / 2; span; span /= 2) {
        scratch[group.thread_rank()] = value;
        group.sync();
        if (group.thread_rank() < span) value += scratch[group.thread_rank() + span];
        cg::sync(group);
    }
    return value;
}

__global__ void within_block() {
    __shared__ int scratch[128];
    cg::thread_block block = cg::this_thread_block();
    int self = block.thread_rank();
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    auto four = cg::tiled_partition<4>(warp);
    DEVICE_CHECK(four.meta_group_size() == 8 && four.meta_group_rank() == self % 32 / 4 && four.ballot(self % 2) == 0b1010);
    DEVICE_CHECK(four.shfl_xor(Triple{self, 0, -self}, 1).z == -(self ^ 1) && four.shfl_up(self, 2) == self - self % 4 / 2 * 2);
    DEVICE_CHECK(cg::reduce(warp, self, cg::greater<int>()) == (self | 31) && cg::exclusive_scan(four, 2) == self % 4 * 2);
    DEVICE_CHECK(cg::reduce(cg::tiled_partition<64>(block), 1, cg::plus<int>()) == 64);
    int sum = sum_through_memory(cg::tiled_partition(block, 16), scratch + self / 16 * 16, 1);
    DEVICE_CHECK(self % 16 || sum == 16);
    block.sync();
    sum = sum_through_memory(block, scratch, self);
    DEVICE_CHECK(self || sum == 127 * 64);
    if (warp.thread_rank() % 3 == 1) {
        cg::coalesced_group active = cg::coalesced_threads();
        DEVICE_CHECK(active.size() == 11 && active.thread_rank() == self % 32 / 3 && active.shfl(self, 2) == self / 32 * 32 + 7);
        DEVICE_CHECK(cg::reduce(active, 1, cg::plus<int>()) == 11 && cg::inclusive_scan(active, 1) == active.thread_rank() + 1);
    }
    DEVICE_CHECK(cg::binary_partition(warp, self % 32 < 5).size() == (self % 32 < 5 ? 5 : 27));
    cg::memcpy_async(block, scratch, cells, sizeof scratch);
    cg::wait(block);
    DEVICE_CHECK(scratch[127 - self] == 300 + 127 - self);
}

__global__ void across_grid(int rounds) {
    cg::grid_group grid = cg::this_grid();
    int self = grid.thread_rank(), other = grid.size() - 1 - self;
    for (int round = 1; round <= rounds; ++round) {
        cells[self] = 100 * round + self;
        grid.sync();
        DEVICE_CHECK(grid.is_valid() && cells[other] == 100 * round + other);
        grid.sync();
    }
}

int main() {
    int rounds = 3;
    void *arguments[] = {&rounds};
    CHECK(cudaLaunchCooperativeKernel((void *)across_grid, 100000, 128, arguments) == cudaErrorCooperativeLaunchTooLarge);
    cudaGetLastError();
    CHECK(cudaLaunchCooperativeKernel((void *)across_grid, dim3(3, 2), 128, arguments) == cudaSuccess);
    within_block<<<2, dim3(16, 8)>>>();
    return finish();
}
