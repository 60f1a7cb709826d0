#pragma once
#include "../cooperative_groups.h"

namespace cooperative_groups {

#define UNCUDA_COMBINER(name, result)                               \
    template <class Value> struct name {                            \
        Value operator()(Value x, Value y) const { return result; } \
    };
UNCUDA_COMBINER(plus, x + y)
UNCUDA_COMBINER(less, y < x ? y : x)
UNCUDA_COMBINER(greater, x < y ? y : x)
UNCUDA_COMBINER(bit_and, x &y)
UNCUDA_COMBINER(bit_or, x | y)
UNCUDA_COMBINER(bit_xor, x ^ y)

// A tree from the widest stride down, which for a whole tile adds in the order of a butterfly.
template <class Value, class Combine>
Value reduce(const coalesced_group &group, Value value, Combine combine, UNCUDA_SITE) {
    unsigned stride = 1;
    while (stride < group.size()) stride *= 2;
    while (stride /= 2) {
        Value other = group.shfl_down(value, stride, site);
        if (group.thread_rank() < stride && group.thread_rank() + stride < group.size()) value = combine(value, other);
    }
    return group.shfl(value, 0, site);
}

} // namespace cooperative_groups
