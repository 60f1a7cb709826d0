// Cooperative groups through a using-directive: nested tiles, votes, shuffles, reduce and a group as a parameter.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>

using namespace cooperative_groups;

const int kThreads = 96, kCount = 2 * kThreads;
struct Facts { int quadSum, warpMax, prefix, blockSum; unsigned odd; };
__host__ __device__ int sample(int i) { return i * 71 % 113 - 30; }

template <unsigned Size, typename Parent> __device__ int butterfly(thread_block_tile<Size, Parent> tile, int v) {
    for (unsigned mask = Size / 2; mask; mask >>= 1) v += tile.shfl_xor(v, mask);
    return v;
}

__device__ int groupSum(const thread_block &group, int *scratch, int v) {
    scratch[group.thread_rank()] = v;
    sync(group);
    int sum = 0;
    for (unsigned k = 0; k < group.size(); ++k) sum += scratch[k];
    return sum;
}

__global__ void survey(Facts *facts) {
    __shared__ int scratch[kThreads];
    auto block = this_thread_block();
    auto warp = tiled_partition<32>(block);
    auto sixteen = tiled_partition<16>(block);
    int id = block.group_index().x * kThreads + block.thread_rank(), v = sample(id);
    Facts f;
    f.quadSum = butterfly(tiled_partition<4>(warp), v);
    f.warpMax = reduce(warp, v, greater<int>());
    f.odd = sixteen.ballot(v & 1);
    f.prefix = v;
    for (int d = 1; d < 16; d *= 2) {
        int earlier = sixteen.shfl_up(f.prefix, d);
        if (sixteen.thread_rank() >= d) f.prefix += earlier;
    }
    warp.sync();
    f.blockSum = groupSum(block, scratch, warp.any(v == 82) ? v : -v);
    facts[id] = f;
}

int main() {
    Facts got[kCount] = {}, *facts;
    cudaMalloc(&facts, sizeof got);
    survey<<<2, dim3(8, 4, 3)>>>(facts);
    cudaMemcpy(got, facts, sizeof got, cudaMemcpyDeviceToHost);
    cudaFree(facts);

    auto warpMax = [](int id) {
        int most = -1000;
        for (int j = id & ~31; j <= (id | 31); ++j) most = sample(j) > most ? sample(j) : most;
        return most;
    };
    int wrong = 0;
    unsigned digest = 0;
    for (int id = 0; id < kCount; ++id) {
        Facts want = {0, warpMax(id), 0, 0, 0};
        for (int j = 0; j < kCount; ++j) {
            if (j / 4 == id / 4) want.quadSum += sample(j);
            if (j / 16 == id / 16 && j <= id) want.prefix += sample(j);
            if (j / 16 == id / 16) want.odd |= (sample(j) & 1) << j % 16;
            if (j / kThreads == id / kThreads) want.blockSum += warpMax(j) == 82 ? sample(j) : -sample(j);
        }
        wrong += memcmp(&want, &got[id], sizeof want) != 0;
        digest = digest * 33 + want.quadSum + want.warpMax + want.prefix + want.blockSum + want.odd;
    }
    printf("digest %08x\n%s\n", digest, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
