#pragma once
#include "reduce.h"

namespace cooperative_groups {

template <class Value, class Combine = plus<Value>>
Value inclusive_scan(const coalesced_group &group, Value value, Combine combine = {}, UNCUDA_SITE) {
    for (unsigned stride = 1; stride < group.size(); stride *= 2) {
        Value below = group.shfl_up(value, stride, site);
        if (group.thread_rank() >= stride) value = combine(below, value);
    }
    return value;
}

template <class Value, class Combine = plus<Value>>
Value exclusive_scan(const coalesced_group &group, Value value, Combine combine = {}, UNCUDA_SITE) {
    Value below = group.shfl_up(inclusive_scan(group, value, combine, site), 1, site);
    return group.thread_rank() ? below : Value{};
}

} // namespace cooperative_groups
