// CUB's primitives on the numbers 0, 1, 2 and so on, whose sums and orders have closed forms.
#include <cub/cub.cuh>

#include "buffers.h"

constexpr int threads = 128;
__host__ __device__ int sum_below(int end) { return end * (end - 1) / 2; }

struct Running {
    int total;
    __device__ int operator()(int more) { return (total += more) - more; }
};

__global__ void combine() {
    const int rank = threadIdx.x, lane = rank % 8;
    using Reduce = cub::BlockReduce<int, threads>;
    using Scan = cub::BlockScan<int, threads>;
    using Sort = cub::BlockRadixSort<float, threads, 2, int>;
    __shared__ union {
        Reduce::TempStorage reduce;
        Scan::TempStorage scan;
        Sort::TempStorage sort;
    } storage;
    const int sum = Reduce(storage.reduce).Sum(rank), largest = Reduce().Reduce(rank, cub::Max(), 50);
    if (!rank) DEVICE_CHECK(sum == sum_below(threads) && largest == 49);
    __syncthreads();
    int pair[2] = {2 * rank, 2 * rank + 1}, total, before;
    Scan(storage.scan).ExclusiveSum(pair, pair, total);
    DEVICE_CHECK(pair[1] == sum_below(2 * rank + 1) && total == sum_below(2 * threads));
    Running running{7};
    for (int round = 0; round < 2; ++round) __syncthreads(), Scan(storage.scan).InclusiveSum(1, before, running);
    DEVICE_CHECK(before == 8 + threads + rank);
    __syncthreads();
    Scan(storage.scan).ExclusiveScan(rank, before, 5, cub::Max());
    DEVICE_CHECK(before == (rank > 6 ? rank - 1 : 5));
    __syncthreads();
    float keys[2] = {60.f - rank, 60.f - rank};
    int values[2] = {0, 1};
    Sort(storage.sort).SortBlockedToStriped(keys, values);
    DEVICE_CHECK(keys[0] == rank / 2 - 67 && keys[1] == rank / 2 - 3 && values[0] == rank % 2);

    __shared__ cub::WarpReduce<int>::TempStorage whole[threads];
    __shared__ cub::WarpScan<double, 8>::TempStorage eights[threads];
    const int ones = cub::WarpReduce<int>(whole[rank / warpSize]).Sum(1);
    const int segment = cub::WarpReduce<int>(whole[rank / warpSize]).HeadSegmentedSum(lane, lane == 0);
    if (rank % warpSize == 0) DEVICE_CHECK(ones == warpSize);
    if (!lane) DEVICE_CHECK(segment == 28);
    double below, all;
    cub::WarpScan<double, 8>(eights[rank / 8]).ExclusiveSum(lane, below, all);
    DEVICE_CHECK(below == sum_below(lane) && all == 28);
}

__global__ void move(int *output) {
    const int rank = threadIdx.x;
    int items[2], flags[2];
    cub::BlockLoad<int, threads, 2, cub::BLOCK_LOAD_WARP_TRANSPOSE>().Load(cub::CountingInputIterator<int>(0), items,
                                                                           255, -1);
    DEVICE_CHECK(items[0] == 2 * rank && items[1] == (rank < 127 ? 2 * rank + 1 : -1));
    cub::BlockStore<int, threads, 2, cub::BLOCK_STORE_STRIPED>().Store(output, items, 3);
    items[1] = items[0] + 1;
    cub::BlockExchange<int, threads, 2>().BlockedToWarpStriped(items);
    DEVICE_CHECK(items[0] == rank + rank / warpSize * warpSize && items[1] == items[0] + warpSize);
    items[0] = items[1] = rank / 2 * 3;
    cub::BlockDiscontinuity<int, threads>().FlagHeads(flags, items, cub::Inequality());
    DEVICE_CHECK(flags[0] == (rank % 2 == 0) && !flags[1]);
    cub::BlockAdjacentDifference<int, threads>().SubtractRight(items, items, cub::Difference());
    DEVICE_CHECK(items[0] == 0 && items[1] == (rank == 127 ? 189 : rank % 2 * -3));
}

#define RUN(call, ...)                                                            \
    do {                                                                          \
        size_t bytes;                                                             \
        CHECK(call(nullptr, bytes, __VA_ARGS__) == cudaSuccess);                  \
        CHECK(call(Buffer<char>(bytes).data, bytes, __VA_ARGS__) == cudaSuccess); \
    } while (0)

int main() {
    Buffer<int> three(3), in{3, -1, -1, 8, 2}, out(5), other(5), one(1), offsets{0, 2, 2, 5};
    combine<<<2, threads>>>();
    move<<<1, threads>>>(three);
    CHECK(three.holds({0, 2, 4}));
    RUN(cub::DeviceReduce::Sum, in.data, one.data, 5);
    CHECK(one.holds({11}));
    Buffer<cub::KeyValuePair<int, int>> least(1);
    RUN(cub::DeviceReduce::ArgMin, in.data, least.data, 5);
    CHECK(least.holds<int>({1, -1}));
    RUN(cub::DeviceSegmentedReduce::Max, in.data, three.data, 3, offsets.data, offsets.data + 1);
    CHECK(three.holds({3, INT_MIN, 8}));
    RUN(cub::DeviceScan::ExclusiveSum, in.data, out.data, 5);
    CHECK(out.holds({0, 3, 2, 1, 9}));
    RUN(cub::DeviceScan::InclusiveScan, in.data, out.data, cub::Max(), 5);
    CHECK(out.holds({3, 3, 3, 8, 8}));
    auto positive = [] __device__(int value) { return value > 0; };
    RUN(cub::DeviceSelect::If, in.data, three.data, one.data, 5, positive);
    CHECK(three.holds({3, 8, 2}) && one.holds({3}));
    RUN(cub::DeviceRunLengthEncode::Encode, in.data, out.data, other.data, one.data, 5);
    CHECK(other.holds({1, 2, 1, 1, 0}) && one.holds({4}));
    RUN(cub::DeviceRadixSort::SortPairsDescending, in.data, out.data, Buffer<int>({0, 1, 2, 3, 4}).data, other.data, 5);
    CHECK(out.holds({8, 3, 2, -1, -1}) && other.holds({3, 0, 4, 1, 2}));
    cub::DoubleBuffer<int> keys(in, out);
    RUN(cub::DeviceRadixSort::SortKeys, keys, 5, 0, 2);
    CHECK((keys.Current() == out.data ? out : in).holds({8, 2, 3, -1, -1}));
    return finish();
}
