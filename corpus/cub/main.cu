// Each block compacts its tile's even values with CUB's scan and sums them; then the device sums the blocks.
#include <cub/cub.cuh>

#include <cstdio>
#include <vector>

constexpr int threads = 128, each = 2, tile = threads * each, blocks = 4;

__global__ void keep_even(const int *in, int *kept, int *sums) {
    using Load = cub::BlockLoad<int, threads, each>;
    using Scan = cub::BlockScan<int, threads>;
    using Reduce = cub::BlockReduce<int, threads>;
    __shared__ typename Load::TempStorage loading;
    __shared__ typename Scan::TempStorage scanning;
    __shared__ typename Reduce::TempStorage reducing;

    int items[each], places[each], own = 0;
    Load(loading).Load(in + blockIdx.x * tile, items);
    for (int at = 0; at < each; ++at) places[at] = items[at] % 2 == 0;
    Scan(scanning).ExclusiveSum(places, places);
    for (int at = 0; at < each; ++at)
        if (items[at] % 2 == 0) own += kept[blockIdx.x * tile + places[at]] = items[at];
    const int sum = Reduce(reducing).Sum(own);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

int main() {
    std::vector<int> values(blocks * tile), wanted(blocks * tile), seen(blocks * tile);
    int wanted_total = 0, total;
    for (int at = 0, next = 0; at < blocks * tile; ++at) {
        if (at % tile == 0) next = at;
        values[at] = at * at % 101;
        if (values[at] % 2 == 0) wanted_total += wanted[next++] = values[at];
    }
    const size_t bytes = values.size() * sizeof(int);
    int *in, *kept, *sums;
    cudaMalloc(&in, bytes);
    cudaMalloc(&kept, bytes);
    cudaMalloc(&sums, (blocks + 1) * sizeof(int));
    cudaMemcpy(in, values.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemset(kept, 0, bytes);
    keep_even<<<blocks, threads>>>(in, kept, sums);

    void *storage = nullptr;
    size_t storage_bytes = 0;
    cub::DeviceReduce::Sum(storage, storage_bytes, sums, sums + blocks, blocks);
    cudaMalloc(&storage, storage_bytes);
    cub::DeviceReduce::Sum(storage, storage_bytes, sums, sums + blocks, blocks);
    cudaMemcpy(&total, sums + blocks, sizeof total, cudaMemcpyDeviceToHost);
    cudaMemcpy(seen.data(), kept, bytes, cudaMemcpyDeviceToHost);

    const bool is_right = total == wanted_total && seen == wanted;
    printf("the even values add up to %d\n%s\n", total, is_right ? "PASS" : "FAIL");
    return !is_right;
}
