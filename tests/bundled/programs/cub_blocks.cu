// CUB's warp-wide and block-wide primitives.
#include <cub/cub.cuh>

#include "expect.h"

constexpr int threads = 128, each = 3, tile = threads * each;

struct running_total {
    int total;
    __device__ int operator()(int more) { return (total += more) - more; }
};
struct ascending {
    __device__ bool operator()(int left, int right) const { return left < right; }
};
struct minus {
    __device__ int operator()(int left, int right) const { return left - right; }
};
struct differs {
    __device__ bool operator()(int left, int right) const { return left / 100 != right / 100; }
};
struct larger {
    __device__ int operator()(int left, int right) const { return left > right ? left : right; }
};

__global__ void reductions(const int *in, int *out) {
    typedef cub::BlockReduce<int, 16, cub::BLOCK_REDUCE_WARP_REDUCTIONS, threads / 16> Sums;
    typedef cub::BlockReduce<cub::KeyValuePair<int, float>, 16, cub::BLOCK_REDUCE_RAKING, threads / 16> Best;
    __shared__ typename Sums::TempStorage whole, part;
    __shared__ typename Best::TempStorage best;
    __shared__ typename cub::WarpReduce<int, 8>::TempStorage eighths[threads / 8];
    __shared__ typename cub::WarpScan<int>::TempStorage scans[threads / 32];
    const int rank = threadIdx.y * 16 + threadIdx.x;
    const int sum = Sums(whole).Sum(in[rank]), top = Sums(part).Reduce(in[rank], larger(), 45);
    const int place = Best(best).Reduce(cub::KeyValuePair<int, float>(rank, in[rank]), cub::ArgMin()).key;
    if (rank == 0) out[0] = sum, out[1] = top, out[2] = place;
    const int eighth = cub::WarpReduce<int, 8>(eighths[rank / 8]).Sum(in[rank]);
    if (rank == 40) out[3] = eighth;
    int before, total;
    cub::WarpScan<int>(scans[rank / 32]).ExclusiveSum(in[rank], before, total);
    if (rank == 70) out[4] = before, out[5] = total;
}

__global__ void scan_tiles(const int *in, int *out, int count) {
    typedef cub::BlockLoad<int, threads, each, cub::BLOCK_LOAD_TRANSPOSE> Load;
    typedef cub::BlockStore<int, threads, each, cub::BLOCK_STORE_TRANSPOSE> Store;
    typedef cub::BlockScan<int, threads> Scan;
    __shared__ union {
        typename Load::TempStorage load;
        typename Scan::TempStorage scan;
        typename Store::TempStorage store;
    } room;
    running_total prefix{0};
    for (int start = 0; start < count; start += tile) {
        int items[each];
        Load(room.load).Load(in + start, items, count - start, 0);
        __syncthreads();
        Scan(room.scan).ExclusiveSum(items, items, prefix);
        __syncthreads();
        Store(room.store).Store(out + start, items, count - start);
        __syncthreads();
    }
    int highest, overall;
    Scan(room.scan).InclusiveScan(in[threadIdx.x], highest, larger(), overall);
    if (threadIdx.x == 50) out[count] = highest, out[count + 1] = overall;
}

__global__ void rearrange(const int *in, int *out) {
    typedef cub::BlockRadixSort<float, threads, each, int> Radix;
    typedef cub::BlockMergeSort<int, threads, each> Merge;
    typedef cub::BlockExchange<int, threads, each> Exchange;
    typedef cub::BlockAdjacentDifference<int, threads> Difference;
    typedef cub::BlockDiscontinuity<int, threads> Edges;
    __shared__ typename Radix::TempStorage radix;
    __shared__ typename Merge::TempStorage merge;
    __shared__ typename Exchange::TempStorage exchange;
    __shared__ typename Difference::TempStorage difference;
    __shared__ typename Edges::TempStorage edges;
    int items[each], places[each], heads[each];
    float keys[each];
    cub::LoadDirectStriped<threads>(threadIdx.x, in, items);
    Exchange(exchange).StripedToBlocked(items, items);
    for (int at = 0; at < each; ++at) keys[at] = items[at], places[at] = threadIdx.x * each + at;
    Radix(radix).SortDescendingBlockedToStriped(keys, places);
    cub::StoreDirectStriped<threads>(threadIdx.x, out, places);
    Merge(merge).Sort(items, ascending());
    Edges(edges).FlagHeads(heads, items, differs());
    cub::StoreDirectBlocked(threadIdx.x, out + tile, heads);
    Difference(difference).SubtractLeft(items, items, minus());
    cub::StoreDirectBlocked(threadIdx.x, out + 2 * tile, items);
}

// All of the first block reduces, and then one warp of each.
__global__ void reduce_in_branches(const int *in, int count, int *out) {
    typedef cub::BlockReduce<int, 64> Block;
    __shared__ Block::TempStorage storage;
    __shared__ cub::WarpReduce<int>::TempStorage of_warp;
    const int i = blockIdx.x * 64 + threadIdx.x;
    if (i < count) {
        const int total = Block(storage).Sum(in[i]);
        if (i == 0) out[0] = total;
    }
    if (threadIdx.x >= 32) {
        const int most = cub::WarpReduce<int>(of_warp).Reduce(i, cub::Max());
        if (threadIdx.x == 32) out[1 + blockIdx.x] = most;
    }
}

int main() {
    int *const sums = to_device(std::vector<int>(3));
    reduce_in_branches<<<2, 64>>>(to_device(std::vector<int>(64, 3)), 64, sums);
    CHECK(to_host(sums, 3) == std::vector<int>{192, 63, 127});

    const ints given = scattered(1000, 900);
    const auto at = given.begin();
    int *in = to_device(given), *out = to_device(ints(3 * tile));

    reductions<<<1, dim3(16, threads / 16)>>>(in, out);
    CHECK(to_host(out, 6) == ints{std::accumulate(at, at + threads, 0), *std::max_element(at, at + 45), int(std::min_element(at, at + threads) - at),
                                  std::accumulate(at + 40, at + 48, 0), std::accumulate(at + 64, at + 70, 0), std::accumulate(at + 64, at + 96, 0)});

    scan_tiles<<<1, threads>>>(in, out, 1000);
    ints wanted(1000);
    std::exclusive_scan(at, given.end(), wanted.begin(), 0);
    wanted.insert(wanted.end(), {*std::max_element(at, at + 51), *std::max_element(at, at + threads)});
    CHECK(to_host(out, 1002) == wanted);

    rearrange<<<1, threads>>>(in, out);
    ints places(tile), sorted(at, at + tile), heads(tile, 1);
    std::iota(places.begin(), places.end(), 0);
    std::stable_sort(places.begin(), places.end(), [&](int left, int right) { return given[left] > given[right]; });
    std::sort(sorted.begin(), sorted.end());
    for (int index = 1; index < tile; ++index) heads[index] = sorted[index] / 100 != sorted[index - 1] / 100;
    std::adjacent_difference(sorted.begin(), sorted.end(), sorted.begin());
    CHECK(to_host(out, tile) == places);
    CHECK(to_host(out + tile, tile) == heads);
    CHECK(to_host(out + 2 * tile, tile) == sorted);
    return outcome();
}
