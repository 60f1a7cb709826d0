// NCCL between the two devices, from one thread and from a thread for each.
#include <nccl.h>

#include <thread>

#include "buffers.h"

int main() {
    ncclComm_t ranks[2];
    CHECK(ncclCommInitAll(ranks, 2, nullptr) == ncclSuccess);
    const Buffer<float> given[] = {{1, 8}, {3, 4}}, taken[] = {{0, 0}, {0, 0}};
    auto in_group = [&](auto call) {
        ncclGroupStart();
        for (int rank : {0, 1}) CHECK(call(rank, ranks[rank]) == ncclSuccess);
        CHECK(ncclGroupEnd() == ncclSuccess);
    };
    in_group(
        [&](int rank, auto own) { return ncclReduce(given[rank], taken[rank], 2, ncclFloat, ncclMax, 1, own, 0); });
    CHECK(taken[0].holds({0, 0}) && taken[1].holds({3, 8}));
    in_group([&](int rank, auto own) {
        return ncclReduceScatter(given[rank], taken[rank] + rank, 1, ncclFloat, ncclAvg, own, 0);
    });
    in_group([&](int rank, auto own) { return ncclAllGather(taken[rank] + rank, taken[rank], 1, ncclFloat, own, 0); });
    CHECK(taken[0].holds({2, 6}) && taken[1].holds({2, 6}));
    in_group([&](int rank, auto own) {
        for (int peer : {0, 1})
            ncclSend(given[rank] + peer, 1, ncclFloat, peer, own, 0),
                ncclRecv(taken[rank] + peer, 1, ncclFloat, peer, own, 0);
        return ncclSuccess;
    });
    CHECK(taken[0].holds({1, 3}) && taken[1].holds({8, 4}));
    in_group([&](int rank, auto own) { return ncclBcast(taken[rank], 1, ncclFloat, 1, own, 0); });
    CHECK(taken[0].holds({8, 3}));

    ncclUniqueId id;
    ncclGetUniqueId(&id);
    const Buffer<long long> large[] = {{1ll << 60}, {1}};
    auto work = [&](int rank) {
        ncclComm_t own;
        cudaSetDevice(rank);
        ncclCommInitRank(&own, 2, id, rank);
        ncclAllReduce(large[rank], large[rank], 1, ncclInt64, ncclSum, own, 0);
        ncclCommDestroy(own);
    };
    std::thread other(work, 1);
    work(0);
    CHECK(large[0].read()[0] == (1ll << 60) + 1);
    other.join();
    return finish_host_checks();
}
