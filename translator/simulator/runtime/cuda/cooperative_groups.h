#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_
#include "cuda_runtime.h"
#include "uncuda_sim/groups.hpp"

namespace cooperative_groups {

inline thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

// Tiles of several warps need no memory of the caller's here.
template <unsigned MostThreads = 1024> struct block_tile_memory {};
template <unsigned MostThreads> thread_block this_thread_block(block_tile_memory<MostThreads> &) { return {}; }

template <class Group, class Function, class... Arguments>
void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
    if (group.thread_rank() == 0) function(std::forward<Arguments>(arguments)...);
}

template <class Group, class Function, class... Arguments>
auto invoke_one_broadcast(const Group &group, Function &&function, Arguments &&...arguments) {
    std::decay_t<decltype(function(arguments...))> result{};
    if (group.thread_rank() == 0) result = function(std::forward<Arguments>(arguments)...);
    return group.shfl(result, 0);
}

template <class Label> coalesced_group labeled_partition(const coalesced_group &parent, Label label, UNCUDA_SITE) {
    using namespace uncuda_sim;
    return coalesced_group(
        Members::of_lanes(among_lanes(WarpOp::match, parent.members.lanes, bit_cast<Bits>(label), 0, site)));
}

inline coalesced_group binary_partition(const coalesced_group &parent, bool side, UNCUDA_SITE) {
    coalesced_group part = labeled_partition(parent, side, site);
    part.members.meta_rank = side;
    part.members.meta_size = 2;
    return part;
}

} // namespace cooperative_groups
#endif
