// Groups of every size: parts of a warp, several warps, and whichever lanes happen to be together.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "check.h"

namespace cg = cooperative_groups;

template <unsigned Size>
__device__ void check_tile(const cg::thread_block &block) {
    const auto tile = cg::tiled_partition<Size>(block);
    const int rank = threadIdx.x % Size, first = threadIdx.x - rank;
    EXPECT(tile.thread_rank() == rank && tile.meta_group_rank() == threadIdx.x / Size && tile.meta_group_size() == 256 / Size);
    EXPECT(cg::reduce(tile, int(threadIdx.x), cg::plus<int>()) == Size * first + Size * (Size - 1) / 2);
    EXPECT(cg::inclusive_scan(tile, rank) == rank * (rank + 1) / 2);
    EXPECT(cg::exclusive_scan(tile, 2) == 2 * rank);
    EXPECT(tile.shfl(int(threadIdx.x), Size - 2) == first + Size - 2);
    EXPECT(tile.any(threadIdx.x == 1) == (first == 0));
}

__global__ void groups() {
    const cg::thread_block block = cg::this_thread_block();
    check_tile<4>(block);
    check_tile<32>(block);
    check_tile<128>(block);

    const auto warp = cg::tiled_partition<32>(block);
    const int lane = warp.thread_rank();
    EXPECT(cg::tiled_partition<8>(warp).ballot(lane % 8 < 2) == 3);
    const cg::coalesced_group thirds = cg::labeled_partition(warp, lane % 3);
    EXPECT(thirds.size() == (lane % 3 == 2 ? 10 : 11) && thirds.thread_rank() == lane / 3);
    const cg::coalesced_group odd = cg::binary_partition(warp, lane % 2);
    EXPECT(odd.shfl(lane, 1) == 2 + lane % 2);
    EXPECT(cg::reduce(odd, lane, cg::greater<int>()) == 30 + lane % 2);
}

int main() {
    groups<<<2, 256>>>();
    return verdict();
}
