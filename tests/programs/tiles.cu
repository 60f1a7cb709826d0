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
    // Only CUDA's order, in which lanes 16 apart are added first, cancels the large terms before a small one is lost.
    EXPECT(cg::reduce(warp, lane == 2 ? 1e30f : lane == 18 ? -1e30f : 1.0f, cg::plus<float>()) == 30);
    EXPECT(cg::reduce(warp, lane - 7, cg::less<int>()) == -7 && cg::reduce(warp, 1ull << 2 * lane, cg::bit_or<unsigned long long>()) == ~0ull / 3);
    // Both halves match at once, each by its own mask.
    const unsigned half = lane < 16 ? 0xffffu : 0xffff0000u;
    EXPECT(__match_any_sync(half, 1ull << 40 * (lane % 2)) == (half & 0x55555555u << lane % 2));
    const cg::coalesced_group thirds = cg::labeled_partition(warp, lane % 3);
    EXPECT(thirds.size() == (lane % 3 == 2 ? 10 : 11) && thirds.thread_rank() == lane / 3);
    const cg::coalesced_group odd = cg::binary_partition(warp, lane % 2);
    EXPECT(odd.shfl(lane, 1) == 2 + lane % 2);
    EXPECT(cg::reduce(odd, lane, cg::greater<int>()) == 30 + lane % 2);
}

// Each four lanes hold a row of an 8 by 8 matrix, two elements each. This one has 10 * row + column.
__global__ void transpose() {
    __shared__ __align__(16) unsigned short matrix[8][8];
    const unsigned row = threadIdx.x % 32 / 4, column = threadIdx.x % 4 * 2;
    matrix[threadIdx.x / 8][threadIdx.x % 8] = threadIdx.x / 8 * 10 + threadIdx.x % 8;
    __syncthreads();
    unsigned loaded, turned;
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];" : "=r"(loaded) : "l"(&matrix[threadIdx.x % 8][0]));
    asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(turned) : "r"(loaded));
    EXPECT((loaded & 0xffff) == 10 * row + column && loaded >> 16 == 10 * row + column + 1);
    EXPECT((turned & 0xffff) == 10 * column + row && turned >> 16 == 10 * (column + 1) + row);
}

int main() {
    transpose<<<1, 64>>>();
    groups<<<2, 256>>>();
    return verdict();
}
