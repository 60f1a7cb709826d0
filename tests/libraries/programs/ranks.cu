// Three ranks, each in a thread with a device of its own, reduce in place in three types.
#include <cuda_bf16.h>
#include <nccl.h>
#include <thread>
#include "dense.h"

int main() {
    ncclUniqueId id, foreign{};
    ncclComm_t unmade;
    OK(ncclGetUniqueId(&id));
    std::vector<std::thread> threads;
    for (int rank = 0; rank < 3; ++rank)
        threads.emplace_back([=] {
            ncclComm_t comm;
            OK(cudaSetDevice(rank));
            OK(ncclCommInitRank(&comm, 3, id, rank));
            Array<__nv_bfloat16> halves({__nv_bfloat16(float(1 + 3 * rank))});
            Array<long long> large({(1ll << 60) + rank});
            Array<unsigned long long> naturals({rank == 1 ? ~0ull : 7});
            OK(ncclAllReduce(halves, halves, 1, ncclBfloat16, ncclAvg, comm, 0));
            OK(ncclAllReduce(large, large, 1, ncclInt64, ncclSum, comm, 0));
            OK(ncclAllReduce(naturals, naturals, 1, ncclUint64, ncclMax, comm, 0));
            EXPECT(float(halves.read()[0]) == 4 && large.read()[0] == (3ll << 60) + 3 && naturals.read()[0] == ~0ull);
            OK(ncclCommDestroy(comm));
        });
    for (std::thread &thread : threads) thread.join();
    EXPECT(ncclCommInitRank(&unmade, 2, foreign, 1) == ncclInvalidUsage);
    return verdict();
}
