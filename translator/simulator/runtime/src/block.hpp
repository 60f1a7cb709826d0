// The state of the block that one worker is running.
#pragma once
#include "internal.hpp"

namespace uncuda_sim {

enum class Wait : unsigned char { none, barrier, named_barrier, masked, converged, poll };

struct Thread {
    Fiber *fiber;
    const Site *site;
    const Position *position; // on its stack, while it waits
    Bits mask, value, result;
    unsigned short rank;
    unsigned char source_lane;
    Wait wait;
    WarpOp op;

    Coordinates index() const { return coordinates_of(rank, blockDim); }
};

// Each member is a set of lanes. A thread that ends without ever waiting appears in none.
struct Warp {
    Bits alive, masked, converged, polling;
};

struct NamedBarrier {
    unsigned arrived;
    std::vector<Thread *> waiting;
};

struct Block {
    Thread threads[max_block_threads];
    Warp warps[max_block_threads / 32];
    unsigned size, started, alive;
    unsigned warp_shift, waiting_warps;

    Fiber *ready[max_block_threads]; // a ring
    unsigned ready_head, ready_tail;

    const Site *barrier_site;
    unsigned at_barrier;
    BarrierVotes votes, last_votes;
    NamedBarrier named[16];

    unsigned pollers, poll_rounds, idle_rounds, last_poller, polls_in_a_row;

    Fiber home, *running;
    std::vector<Fiber *> fibers, idle_fibers;

    unsigned warp_size() const { return 1u << warp_shift; }
    Warp &warp_of(const Thread &thread) { return warps[thread.rank >> warp_shift]; }
    Bits bit_of(const Thread &thread) const { return Bits(1) << (thread.rank & (warp_size() - 1)); }
    void wake(Thread &thread) {
        thread.wait = Wait::none;
        ready[ready_tail++ % max_block_threads] = thread.fiber;
    }
};

UNCUDA_WORKER_STATE Block *this_block;

Thread &this_thread();
void suspend(Thread &thread, Wait reason);
bool release_collectives(Block &block);
[[noreturn]] void report_deadlock(const Block &block);

template <class Visit> void for_each_lane(Bits lanes, Visit visit) {
    for (; lanes; lanes &= lanes - 1) visit(unsigned(__builtin_ctzll(lanes)));
}

} // namespace uncuda_sim
