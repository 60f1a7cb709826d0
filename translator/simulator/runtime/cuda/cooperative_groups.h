#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_
#include "cuda_runtime.h"
#include "uncuda_sim/groups.hpp"

namespace cooperative_groups {

inline thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

template <class Label> coalesced_group labeled_partition(const coalesced_group &parent, Label label, UNCUDA_SITE) {
    using namespace uncuda_sim;
    return coalesced_group(Members::of_lanes(among_lanes(WarpOp::match, parent.members.lanes, bit_cast<Bits>(label), 0, site)));
}

inline coalesced_group binary_partition(const coalesced_group &parent, bool side, UNCUDA_SITE) {
    coalesced_group part = labeled_partition(parent, side, site);
    part.members.meta_rank = side;
    part.members.meta_size = 2;
    return part;
}

}  // namespace cooperative_groups
#endif
