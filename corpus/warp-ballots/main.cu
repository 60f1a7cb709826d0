// Ballots as stored bit sets, a loop that runs while any lane has work, matching lanes and a warp-aggregated counter.
#include <cuda_runtime.h>
#include <cstdio>

constexpr int kCount = 160;
struct Votes { unsigned bitset[kCount / 32], peers[kCount]; int rounds[kCount], uniform[kCount], selected; };
__host__ __device__ inline int key(int i) { return i / 32 == 3 ? 4 : (i * i + i / 32) % (5 + i / 32 * 3); }

__global__ void vote(Votes *v) {
    const int i = threadIdx.x, lane = i % warpSize, mine = key(i);
    auto chosen = __ballot_sync(0xFFFFFFFFU, mine & 2);
    static_assert(sizeof chosen == 4, "a ballot has one bit for each of 32 lanes");
    if (lane == 31) v->bitset[i >> 5] = chosen;
    if (mine & 2 && lane == 31 - __clz(chosen)) atomicAdd(&v->selected, __popc(chosen));
    int rounds = 0;
    for (int work = mine; __any_sync(-1, work > 0); --work) ++rounds;
    v->rounds[i] = rounds;
    v->uniform[i] = !!__all_sync(-1, mine == __shfl_sync(-1, mine, 0));
    v->peers[i] = __match_any_sync(-1, mine);
}

int main() {
    Votes got, want = {}, *votes;
    cudaMalloc(&votes, sizeof(Votes));
    cudaMemset(votes, 0, sizeof(Votes));
    vote<<<1, kCount>>>(votes);
    cudaMemcpy(&got, votes, sizeof got, cudaMemcpyDeviceToHost);

    for (int i = 0; i < kCount; ++i) {
        if (key(i) & 2) want.bitset[i / 32] |= 1u << i % 32, ++want.selected;
        for (int j = i & ~31; j <= (i | 31); ++j) {
            if (key(j) == key(i)) want.peers[i] |= 1u << j % 32;
            if (key(j) > want.rounds[i]) want.rounds[i] = key(j);
        }
        want.uniform[i] = want.peers[i] == ~0u;
    }
    for (int w = 0; w < kCount / 32; ++w) printf("warp %d: %08x, %d rounds\n", w, want.bitset[w], want.rounds[32 * w]);
    const bool ok = memcmp(&got, &want, sizeof got) == 0;
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
