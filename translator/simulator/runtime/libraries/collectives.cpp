// NCCL's communicators and groups. Work runs when it is issued, so a call, or the end of its group, waits for the
// calls of the other ranks.
#include <algorithm>
#include <condition_variable>
#include <ctime>
#include <deque>
#include <map>
#include <memory>

#include "collectives_transfers.hpp"

namespace uncuda_sim::collectives {

struct Waiting {
    Call call;
    int *unfinished; // of the calling thread
};
using Queue = std::deque<Waiting>;

struct Clique {
    std::vector<Queue> collectives;                       // by rank
    std::map<std::pair<int, int>, Queue> sends, receives; // by sender and receiver
    std::map<int, int> devices;                           // by rank
};

struct World {
    std::mutex mutex;
    std::condition_variable progress;
    std::map<Bits, std::shared_ptr<Clique>> cliques;
    std::atomic<Bits> last_id{0};
};

} // namespace uncuda_sim::collectives

using namespace uncuda_sim;
using namespace uncuda_sim::collectives;

struct ncclComm {
    std::shared_ptr<Clique> clique;
    int rank, ranks, device;
};

namespace {

thread_local int group_depth;
thread_local Calls grouped;

// Runs the operation at the front of the queues, if each has a call.
bool complete(const std::vector<Queue *> &queues) {
    Calls calls;
    for (Queue *queue : queues)
        if (queue->empty()) return false;
        else calls.push_back(queue->front().call);
    const Call &first = calls[0];
    for (const Call &call : calls) {
        const bool agrees = first.kind == Kind::send
                                ? call.bytes() == first.bytes()
                                : call.kind == first.kind && call.count == first.count && call.type == first.type &&
                                      call.op == first.op && call.peer == first.peer;
        if (!agrees)
            fault("%s: ranks %d and %d disagree about an NCCL call: its kind, count, type, operator or root",
                  calling_source_line().c_str(), first.communicator->rank, call.communicator->rank);
        bool capturing = false;
        describe_stream(call.stream, nullptr, nullptr, &capturing);
        if (capturing && call.communicator->ranks > 1)
            fault("the simulator lacks capturing NCCL calls between several ranks");
    }
    for (const Call &call : calls) order_streams(call.stream, first.stream);
    if (first.count) enqueue(first.stream, [calls] { transfer(calls); });
    for (const Call &call : calls) order_streams(first.stream, call.stream);
    for (Queue *queue : queues) --*queue->front().unfinished, queue->pop_front();
    return true;
}

ncclResult_t flush() {
    World &world = immortal<World>();
    std::unique_lock<std::mutex> lock(world.mutex);
    int unfinished = grouped.size();
    for (const Call &call : grouped) {
        Clique &clique = *call.communicator->clique;
        const int rank = call.communicator->rank;
        std::vector<Queue *> queues;
        if (call.kind >= Kind::send) {
            const auto route = call.kind == Kind::send ? std::pair(rank, call.peer) : std::pair(call.peer, rank);
            queues = {&clique.sends[route], &clique.receives[route]};
        } else
            for (Queue &queue : clique.collectives) queues.push_back(&queue);
        queues[call.kind >= Kind::send ? call.kind == Kind::receive : rank]->push_back({call, &unfinished});
        complete(queues);
    }
    grouped.clear();
    world.progress.notify_all();
    // A process that still uses the CPU may yet make the call.
    const std::chrono::seconds patience(setting("UNCUDA_SIM_STALL_SECONDS", 10));
    for (clock_t before = clock(); !world.progress.wait_for(lock, patience, [&] { return !unfinished; });
         before = clock())
        if (clock() - before < CLOCKS_PER_SEC / 10)
            fault(
                "%s: deadlock: an NCCL call waits for a rank that does not make it. One thread must group the calls of "
                "several ranks, and the simulator lacks ranks in other processes",
                calling_source_line().c_str());
    return sticky_error() ? ncclUnhandledCudaError : ncclSuccess;
}

ncclResult_t make(Call call) {
    if (!call.communicator || unsigned(call.type) >= ncclNumTypes || unsigned(call.op) >= ncclNumOps)
        return ncclInvalidArgument;
    if (call.peer < 0 || call.peer >= call.communicator->ranks) return ncclInvalidArgument;
    grouped.push_back(call);
    return group_depth ? ncclSuccess : flush();
}

ncclResult_t join(ncclComm_t *communicator, int ranks, Bits id, int rank, int device) {
    if (!communicator || rank < 0 || rank >= ranks) return ncclInvalidArgument;
    if (device < 0 || device >= device_count) return ncclUnhandledCudaError;
    World &world = immortal<World>();
    std::lock_guard<std::mutex> lock(world.mutex);
    std::shared_ptr<Clique> &clique = world.cliques[id];
    if (!clique) clique.reset(new Clique{std::vector<Queue>(ranks)});
    if (int(clique->collectives.size()) != ranks) return ncclInvalidUsage;
    for (auto [other, its_device] : clique->devices)
        if (other == rank || its_device == device) return ncclInvalidUsage;
    clique->devices[rank] = device;
    *communicator = new ncclComm{clique, rank, ranks, device};
    return ncclSuccess;
}

ncclResult_t tell(ncclComm_t communicator, int ncclComm::*field, int *answer) {
    return communicator && answer ? (*answer = communicator->*field, ncclSuccess) : ncclInvalidArgument;
}

} // namespace

ncclResult_t ncclGetVersion(int *version) { return *version = NCCL_VERSION_CODE, ncclSuccess; }
const char *ncclGetErrorString(ncclResult_t result) {
    static const char *const messages[] = {"no error",       "unhandled cuda error", "unhandled system error",
                                           "internal error", "invalid argument",     "invalid usage",
                                           "remote error",   "operation in progress"};
    return unsigned(result) <= ncclInProgress ? messages[result] : "unknown result code";
}
ncclResult_t ncclGetUniqueId(ncclUniqueId *id) {
    return *id = bit_cast<ncclUniqueId>(++immortal<World>().last_id), ncclSuccess;
}
ncclResult_t ncclCommInitRank(ncclComm_t *communicator, int ranks, ncclUniqueId id, int rank) {
    return join(communicator, ranks, bit_cast<Bits>(id), rank, current_device());
}
ncclResult_t ncclCommInitAll(ncclComm_t *communicators, int ranks, const int *devices) {
    const Bits id = ++immortal<World>().last_id;
    for (int rank = 0; rank < ranks; ++rank)
        if (ncclResult_t bad = join(communicators + rank, ranks, id, rank, devices ? devices[rank] : rank)) return bad;
    return ranks > 0 ? ncclSuccess : ncclInvalidArgument;
}
ncclResult_t ncclCommFinalize(ncclComm_t) { return ncclSuccess; }
ncclResult_t ncclCommDestroy(ncclComm_t communicator) { return delete communicator, ncclSuccess; }
ncclResult_t ncclCommAbort(ncclComm_t communicator) { return ncclCommDestroy(communicator); }
ncclResult_t ncclCommGetAsyncError(ncclComm_t, ncclResult_t *error) { return *error = ncclSuccess; }
ncclResult_t ncclCommCount(ncclComm_t communicator, int *count) { return tell(communicator, &ncclComm::ranks, count); }
ncclResult_t ncclCommCuDevice(ncclComm_t communicator, int *device) {
    return tell(communicator, &ncclComm::device, device);
}
ncclResult_t ncclCommUserRank(ncclComm_t communicator, int *rank) { return tell(communicator, &ncclComm::rank, rank); }
ncclResult_t ncclGroupStart() { return ++group_depth, ncclSuccess; }
ncclResult_t ncclGroupEnd() { return !group_depth ? ncclInvalidUsage : --group_depth ? ncclSuccess : flush(); }

#define OPERATION(name, kind, from, to, op, peer, ...)                                    \
    ncclResult_t name(__VA_ARGS__, UNCUDA_ON_STREAM) {                                    \
        return make({Kind::kind, from, to, count, type, op, peer, communicator, stream}); \
    }
#define DATA size_t count, ncclDataType_t type
OPERATION(ncclAllReduce, all_reduce, from, to, op, 0, const void *from, void *to, DATA, ncclRedOp_t op)
OPERATION(ncclReduce, reduce, from, to, op, root, const void *from, void *to, DATA, ncclRedOp_t op, int root)
OPERATION(ncclReduceScatter, reduce_scatter, from, to, op, 0, const void *from, void *to, DATA, ncclRedOp_t op)
OPERATION(ncclAllGather, all_gather, from, to, ncclSum, 0, const void *from, void *to, DATA)
OPERATION(ncclBroadcast, broadcast, from, to, ncclSum, root, const void *from, void *to, DATA, int root)
OPERATION(ncclBcast, broadcast, buffer, buffer, ncclSum, root, void *buffer, DATA, int root)
OPERATION(ncclSend, send, from, nullptr, ncclSum, peer, const void *from, DATA, int peer)
OPERATION(ncclRecv, receive, nullptr, to, ncclSum, peer, void *to, DATA, int peer)
