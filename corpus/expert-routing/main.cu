// Mixture-of-experts routing: a warp picks each token's top experts by arg-max shuffles and counts their load.
#include <cuda_runtime.h>
#include <cmath>
#include <cstdio>

constexpr int kTokens = 22, kExperts = 32, kTop = 3;
struct Routing { int expert[kTokens][kTop], load[kExperts]; float gate[kTokens][kTop]; };
__host__ __device__ float score(int token, int expert) { return (token * 5 + expert * expert * 3 + expert) % 23 * 0.25f; }

__global__ void route(Routing *routing) {
    const int token = (blockIdx.x * blockDim.x + threadIdx.x) >> 5, lane = threadIdx.x & 31;
    if (token >= kTokens) return;
    float mine = score(token, lane), weight = 0, total = 0;
    for (int k = 0; k < kTop; ++k) {
        float best = mine;
        for (int offset = 16; offset > 0; offset >>= 1) best = fmaxf(best, __shfl_down_sync(0xffffffff, best, offset));
        best = __shfl_sync(0xffffffff, best, 0);
        // Ties go to the lowest expert.
        const int winner = __ffs(__ballot_sync(0xffffffff, mine == best)) - 1;
        total += expf(best);
        if (lane == k) weight = expf(best), routing->expert[token][k] = winner;
        if (lane == winner) mine = -1, atomicAdd(&routing->load[lane], 1);
    }
    if (lane < kTop) routing->gate[token][lane] = weight / total;
}

int main() {
    Routing got, *routing;
    cudaMalloc(&routing, sizeof got);
    cudaMemset(routing, 0, sizeof got);
    route<<<(kTokens + 3) / 4, 128>>>(routing);
    cudaMemcpy(&got, routing, sizeof got, cudaMemcpyDeviceToHost);

    int wrong = 0, load[kExperts] = {};
    for (int token = 0; token < kTokens; ++token) {
        int chosen[kTop];
        double total = 0;
        for (int e = 0; e < kExperts; ++e) {
            int rank = 0;
            for (int other = 0; other < kExperts; ++other)
                rank += score(token, other) > score(token, e) || (score(token, other) == score(token, e) && other < e);
            if (rank < kTop) chosen[rank] = e, ++load[e], total += std::exp(double(score(token, e)));
        }
        for (int k = 0; k < kTop; ++k)
            wrong += got.expert[token][k] != chosen[k] ||
                     !(std::fabs(got.gate[token][k] - std::exp(double(score(token, chosen[k]))) / total) < 1e-5);
    }
    printf("load");
    for (int e = 0; e < kExperts; ++e) wrong += got.load[e] != load[e], printf(" %d", load[e]);
    printf("\n%s\n", wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
