// Warp calls in blocks whose sub-groups may or may not be their warps. The host works out each answer.
#include <cooperative_groups.h>

#include <cstdio>

namespace cg = cooperative_groups;

__global__ void exchange(unsigned *out, const int *turns) {
    const unsigned count = blockDim.x * blockDim.y * blockDim.z;
    const unsigned rank = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z), lane = rank % 32;
    const unsigned lanes = min(32u, count - rank / 32 * 32), present = ~0u >> (32 - lanes);
    unsigned sum = 0;
    // Each warp turns as often as it likes, and then all meet at a barrier.
    for (int round = 0; round < 2; ++round) {
        for (int turn = 0; turn < turns[rank / 32]; ++turn) sum += __shfl_sync(present, rank, (lane + turn + 1) % lanes);
        sum += __syncthreads_count(lane == 0);
    }
    const unsigned odd = __ballot_sync(present, rank % 2);
    if (rank % 2) sum += 1000 * __popc(__match_any_sync(odd, rank % 3));
    sum += 100000 * cg::tiled_partition<2>(cg::this_thread_block()).shfl_xor(rank, 1);
    out[2 * rank] = sum, out[2 * rank + 1] = odd;
}

// Its indices need all 32 bits.
__global__ void count_high_threads(unsigned *count) {
    if (blockIdx.x * blockDim.x + threadIdx.x >= 1u << 31) atomicAdd(count, 1);
}

int main(int argc, char **argv) {
    const dim3 shapes[] = {dim3(96), dim3(32, 1, 2), dim3(8, 8), dim3(4, 6, 4), dim3(48), dim3(5, 3, 2)};
    unsigned *out;
    int *turns, failures = 0;
    cudaMallocManaged(&out, 2 * 96 * sizeof *out);
    cudaMallocManaged(&turns, 3 * sizeof *turns);
    if (argc > 1 && argv[1][0] == 'h') {
        *out = 0;
        count_high_threads<<<1, 1024>>>(out);
        count_high_threads<<<(1 << 21) + 1, 1024>>>(out);
        cudaDeviceSynchronize();
        failures += *out != 1024;
    }
    turns[0] = 1, turns[1] = 3, turns[2] = 0;
    for (int at = 0; at < (argc > 1 ? 2 : 6); ++at) {
        const unsigned count = shapes[at].x * shapes[at].y * shapes[at].z;
        exchange<<<1, shapes[at]>>>(out, turns);
        cudaDeviceSynchronize();
        for (unsigned rank = 0; rank < count; ++rank) {
            const unsigned first = rank / 32 * 32, lanes = count - first < 32 ? count - first : 32;
            unsigned sum = 2 * ((count + 31) / 32) + 100000 * (rank ^ 1), odd = 0;
            for (int turn = 0; turn < turns[rank / 32]; ++turn) sum += 2 * (first + (rank - first + turn + 1) % lanes);
            for (unsigned lane = 1; lane < lanes; lane += 2) odd |= 1u << lane, sum += 1000 * (rank % 2 && (first + lane) % 3 == rank % 3);
            if ((out[2 * rank] != sum || out[2 * rank + 1] != odd) && failures++ < 9) printf("shape %d, thread %u\n", at, rank);
        }
    }
    puts(failures ? "FAIL" : "PASS");
}
