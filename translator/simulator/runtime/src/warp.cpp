// Warp collectives: which lanes go together, and what each gets back.
#include "block.hpp"

namespace uncuda_sim {
namespace {

// NVIDIA lets lanes overtake one that keeps spinning. AMD never does.
constexpr unsigned rounds_before_overtaking = 64;

template <class Number> int order(Number one, Number other) { return (one > other) - (one < other); }

// Negative if `one` is behind `other`. The difference nearest the root decides.
int compare(const Position *one, const Position *other) {
    int verdict = order(one->depth, other->depth);
    while (one->depth > other->depth) one = one->outer;
    while (other->depth > one->depth) other = other->outer;
    for (; one; one = one->outer, other = other->outer) {
        if (one->statement != other->statement) verdict = order(one->statement, other->statement);
        else if (one->steps != other->steps) verdict = order(one->steps, other->steps);
    }
    return verdict;
}

Bits combine(WarpOp op, Bits total, Bits value) {
    switch (op) {
    case WarpOp::add: return total + value;
    case WarpOp::min: return int64_t(value) < int64_t(total) ? value : total;
    case WarpOp::max: return int64_t(value) > int64_t(total) ? value : total;
    case WarpOp::bit_and: return total & value;
    case WarpOp::bit_xor: return total ^ value;
    default: return total | value;
    }
}

void match_values(Thread *lanes, Bits unmatched) {
    while (unmatched) {
        Bits value = lanes[__builtin_ctzll(unmatched)].value, same = 0;
        for_each_lane(unmatched, [&](unsigned id) { same |= Bits(lanes[id].value == value) << id; });
        for_each_lane(same, [&](unsigned id) { lanes[id].result = same; });
        unmatched &= ~same;
    }
}

void complete(Block &block, Thread *lanes, Bits group) {
    const Thread &leader = lanes[__builtin_ctzll(group)];
    WarpOp op = leader.op;
    Bits total = op == WarpOp::ballot ? 0 : leader.value;
    if (op == WarpOp::ballot) for_each_lane(group, [&](unsigned id) { total |= Bits(lanes[id].value != 0) << id; });
    if (op >= WarpOp::add)
        for_each_lane(group & (group - 1), [&](unsigned id) { total = combine(op, total, lanes[id].value); });
    if (sanitizing()) races_meet_lanes(lanes - block.threads, group);
    if (op == WarpOp::sync && sanitizing()) races_sync_lanes(lanes - block.threads, group);
    if (op == WarpOp::match) match_values(lanes, group);
    for_each_lane(group, [&](unsigned id) {
        Thread &thread = lanes[id];
        // A lane that takes no part reads as 0 on AMD, and is undefined on NVIDIA.
        if (op == WarpOp::shuffle)
            thread.result = group >> thread.source_lane & 1 ? lanes[thread.source_lane].value : 0;
        else if (op != WarpOp::match) thread.result = total;
        block.wake(thread);
    });
}

bool release_masked(Block &block, Warp &warp, Thread *lanes) {
    Bits before = warp.masked;
    for (Bits unseen = warp.masked; unseen;) {
        const Thread &first = lanes[__builtin_ctzll(unseen)];
        Bits group = 0;
        for_each_lane(unseen & first.mask, [&](unsigned id) {
            group |= Bits(lanes[id].op == first.op && lanes[id].mask == first.mask) << id;
        });
        unseen &= ~group;
        if (group != (first.mask & warp.alive)) continue;
        warp.masked &= ~group;
        complete(block, lanes, group);
    }
    return warp.masked != before;
}

bool release_hindmost(Block &block, Warp &warp, Thread *lanes) {
    const Thread *hindmost = nullptr;
    Bits group = 0;
    for_each_lane(warp.converged, [&](unsigned id) {
        int verdict = hindmost ? compare(lanes[id].position, hindmost->position) : -1;
        if (verdict < 0) hindmost = &lanes[id], group = 0;
        if (verdict <= 0 && lanes[id].op == hindmost->op) group |= Bits(1) << id;
    });
    bool held_back = false;
    if (uncuda_machine.amd || block.idle_rounds < rounds_before_overtaking)
        for_each_lane(warp.polling,
                      [&](unsigned id) { held_back |= compare(lanes[id].position, hindmost->position) <= 0; });
    if (held_back) return false;
    warp.converged &= ~group;
    complete(block, lanes, group);
    return true;
}

Thread &join(WarpOp op, Bits value, unsigned source_lane) {
    Thread &thread = this_thread();
    thread.op = op;
    thread.value = value;
    thread.source_lane = source_lane & (this_block->warp_size() - 1);
    this_block->waiting_warps |= 1u << (thread.rank >> this_block->warp_shift);
    return thread;
}

} // namespace

// Called only when no started thread can run, so every lane has come as far as it can.
bool release_collectives(Block &block) {
    bool released = false;
    for_each_lane(block.waiting_warps, [&](unsigned index) {
        unsigned first = index << block.warp_shift;
        if (block.started < block.size && block.started < first + block.warp_size()) return;
        Warp &warp = block.warps[index];
        Thread *lanes = block.threads + first;
        released |= (warp.masked && release_masked(block, warp, lanes)) ||
                    (warp.converged && release_hindmost(block, warp, lanes));
        if (!warp.masked && !warp.converged) block.waiting_warps &= ~(1u << index);
    });
    return released;
}

Bits masked_collective(WarpOp op, Bits mask, Bits value, unsigned source_lane, const Site &site) {
    Thread &thread = join(op, value, source_lane);
    Bits own = this_block->bit_of(thread);
    if (!(mask & own)) fault_in_thread(site, "the mask 0x%llx of a warp call leaves out the calling lane", mask);
    thread.mask = mask;
    thread.site = &site;
    this_block->warp_of(thread).masked |= own;
    suspend(thread, Wait::masked);
    return thread.result;
}

Bits converged_collective(WarpOp op, Bits value, unsigned source_lane) {
    Thread &thread = join(op, value, source_lane);
    this_block->warp_of(thread).converged |= this_block->bit_of(thread);
    ++lane.position.steps;
    suspend(thread, Wait::converged);
    ++lane.position.steps;
    return thread.result;
}

} // namespace uncuda_sim
