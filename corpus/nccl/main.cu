// NCCL's collectives, and an exchange of tokens by send and receive, among however many devices there are.
#include <cuda_runtime.h>
#include <nccl.h>
#include <cstdio>
#include <vector>

constexpr int EACH = 5;
int failures = 0, ranks = 0;
#define CHECK(call) do { if (const ncclResult_t result = (call)) ++failures, puts(ncclGetErrorString(result)); } while (0)

struct Rank {
    ncclComm_t comm;
    cudaStream_t stream;
    float *from, *to;
};
std::vector<Rank> team;

__host__ __device__ inline float entry(int rank, int at) { return (rank * 3 + at * 5) % 7 - 2; }
__global__ void fill(float *from, float *to, int rank) { from[threadIdx.x] = entry(rank, threadIdx.x), to[threadIdx.x] = -9; }

// Makes each rank's call in one group, and compares the start of what each receives.
template <class Call, class Wanted> void exchange(const char *what, int count, Call call, Wanted wanted) {
    for (int rank = 0; rank < ranks; ++rank) {
        cudaSetDevice(rank);
        fill<<<1, EACH * ranks, 0, team[rank].stream>>>(team[rank].from, team[rank].to, rank);
    }
    CHECK(ncclGroupStart());
    for (const Rank &one : team) call(one);
    CHECK(ncclGroupEnd());
    bool holds = true;
    for (int rank = 0; rank < ranks; ++rank) {
        std::vector<float> found(count);
        cudaSetDevice(rank);
        cudaStreamSynchronize(team[rank].stream);
        cudaMemcpy(found.data(), team[rank].to, count * sizeof(float), cudaMemcpyDeviceToHost);
        for (int at = 0; at < count; ++at) holds &= found[at] == wanted(rank, at);
    }
    printf("%s: %s\n", what, holds ? "right" : "WRONG");
    failures += !holds;
}

template <class Combine> float over_ranks(int at, Combine combine) {
    float total = entry(0, at);
    for (int rank = 1; rank < ranks; ++rank) total = combine(total, entry(rank, at));
    return total;
}
float sum(int at) { return over_ranks(at, [](float a, float b) { return a + b; }); }

int main() {
    cudaGetDeviceCount(&ranks);
    std::vector<ncclComm_t> comms(ranks);
    CHECK(ncclCommInitAll(comms.data(), ranks, nullptr));
    team.resize(ranks);
    for (int rank = 0; rank < ranks; ++rank) {
        cudaSetDevice(rank);
        team[rank].comm = comms[rank];
        cudaStreamCreate(&team[rank].stream);
        cudaMalloc(&team[rank].from, EACH * ranks * sizeof(float));
        cudaMalloc(&team[rank].to, EACH * ranks * sizeof(float));
    }
    const int last = ranks - 1;

    exchange("all-reduce", EACH, [](Rank r) { CHECK(ncclAllReduce(r.from, r.to, EACH, ncclFloat, ncclSum, r.comm, r.stream)); },
             [](int, int at) { return sum(at); });
    exchange("reduce", EACH, [&](Rank r) { CHECK(ncclReduce(r.from, r.to, EACH, ncclFloat, ncclMax, last, r.comm, r.stream)); },
             [&](int rank, int at) { return rank != last ? -9 : over_ranks(at, [](float a, float b) { return a > b ? a : b; }); });
    exchange("reduce-scatter", EACH, [](Rank r) { CHECK(ncclReduceScatter(r.from, r.to, EACH, ncclFloat, ncclSum, r.comm, r.stream)); },
             [](int rank, int at) { return sum(rank * EACH + at); });
    exchange("broadcast", EACH, [&](Rank r) { CHECK(ncclBroadcast(r.from, r.to, EACH, ncclFloat, last, r.comm, r.stream)); },
             [&](int, int at) { return entry(last, at); });
    exchange("all-gather", EACH * ranks, [](Rank r) { CHECK(ncclAllGather(r.from, r.to, EACH, ncclFloat, r.comm, r.stream)); },
             [](int, int at) { return entry(at / EACH, at % EACH); });
    exchange("all to all", EACH * ranks, [](Rank r) {
        for (int peer = 0; peer < ranks; ++peer) {
            CHECK(ncclSend(r.from + peer * EACH, EACH, ncclFloat, peer, r.comm, r.stream));
            CHECK(ncclRecv(r.to + peer * EACH, EACH, ncclFloat, peer, r.comm, r.stream));
        }
    }, [](int rank, int at) { return entry(at / EACH, rank * EACH + at % EACH); });

    for (const Rank &one : team) {
        CHECK(ncclCommDestroy(one.comm));
        cudaFree(one.from), cudaFree(one.to);
    }
    puts(failures ? "FAIL" : "PASS");
    return failures != 0;
}
