// CUB's warp primitives. A logical warp is a row of `Lanes` lanes, and defaults to the whole warp or wavefront.
#pragma once
#include "operators.hpp"

namespace UNCUDA_CUB {

inline unsigned LaneId() { return uncuda_sim::lane_id(); }
inline unsigned WarpId() { return uncuda_sim::thread_rank() / warpSize; }
inline int RowMajorTid(int, int, int) { return uncuda_sim::thread_rank(); }

namespace detail {

template <int Lanes> int logical_lane() { return LaneId() % Lanes; }

template <int Lanes, class Item> Item read_lane(Item value, int source, uncuda_sim::Bits mask = 0) {
    const int first = LaneId() - logical_lane<Lanes>();
    if (!mask) mask = ~0ull >> (64 - Lanes) << first;
    for (size_t at = 0; at < sizeof value; at += 8) {
        char *part = reinterpret_cast<char *>(&value) + at;
        const size_t bytes = sizeof value - at < 8 ? sizeof value - at : 8;
        uncuda_sim::Bits bits = 0;
        __builtin_memcpy(&bits, part, bytes);
        bits =
            uncuda_sim::masked_collective(uncuda_sim::WarpOp::shuffle, mask, bits, first + source, uncuda_sim::Site());
        __builtin_memcpy(part, &bits, bytes);
    }
    return value;
}

// hipCUB ignores the mask.
template <int Lanes, class Item> Item shuffle(Item value, int source, bool inside, unsigned mask) {
    return read_lane<Lanes>(value, inside ? source : logical_lane<Lanes>(), UNCUDA_AMD ? 0 : mask);
}

} // namespace detail

template <int Lanes, class Item> Item ShuffleIndex(Item value, int source, unsigned mask) {
    return detail::shuffle<Lanes>(value, source % Lanes, true, mask);
}
template <int Lanes, class Item> Item ShuffleUp(Item value, int by, int first, unsigned mask) {
    const int source = detail::logical_lane<Lanes>() - by;
    return detail::shuffle<Lanes>(value, source, source >= first, mask);
}
template <int Lanes, class Item> Item ShuffleDown(Item value, int by, int last, unsigned mask) {
    const int source = detail::logical_lane<Lanes>() + by;
    return detail::shuffle<Lanes>(value, source, source <= last, mask);
}

template <class Item, int Lanes = warpSize, int = 0> struct WarpReduce {
    struct TempStorage {};
    WarpReduce(TempStorage &) {}

    // The result is in the first lane, or in the first of each segment.
    template <class Operator> Item Reduce(Item value, Operator op, int valid = Lanes) {
        const int lane = detail::logical_lane<Lanes>();
        for (int by = 1; by < Lanes; by *= 2) {
            const Item other = detail::read_lane<Lanes>(value, (lane + by) % Lanes);
            if (lane + by < valid && lane + by < Lanes) value = op(value, other);
        }
        return value;
    }
    template <class Flag, class Operator> Item TailSegmentedReduce(Item value, Flag tail, Operator op) {
        const int lane = detail::logical_lane<Lanes>();
        const int end = WarpReduce<int, Lanes>::suffix_minimum(tail ? lane + 1 : Lanes);
        return Reduce(value, op, end);
    }
    template <class Flag, class Operator> Item HeadSegmentedReduce(Item value, Flag head, Operator op) {
        return TailSegmentedReduce(value, detail::read_lane<Lanes>(head, (detail::logical_lane<Lanes>() + 1) % Lanes),
                                   op);
    }
    Item Sum(Item value, int valid = Lanes) { return Reduce(value, UNCUDA_CUB::Sum(), valid); }
    template <class Flag> Item HeadSegmentedSum(Item value, Flag head) {
        return HeadSegmentedReduce(value, head, UNCUDA_CUB::Sum());
    }
    template <class Flag> Item TailSegmentedSum(Item value, Flag tail) {
        return TailSegmentedReduce(value, tail, UNCUDA_CUB::Sum());
    }

    static Item suffix_minimum(Item value) {
        TempStorage none;
        return WarpReduce(none).Reduce(value, Min());
    }
};

template <class Item, int Lanes = warpSize, int = 0> struct WarpScan {
    struct TempStorage {};
    WarpScan(TempStorage &) {}

    Item Broadcast(Item value, unsigned source) { return detail::read_lane<Lanes>(value, source); }
    template <class Operator> void InclusiveScan(Item value, Item &inclusive, Operator op) {
        const int lane = detail::logical_lane<Lanes>();
        for (int by = 1; by < Lanes; by *= 2) {
            const Item other = Broadcast(value, lane >= by ? lane - by : lane);
            if (lane >= by) value = op(other, value);
        }
        inclusive = value;
    }
    template <class Operator> void InclusiveScan(Item value, Item &inclusive, Operator op, Item &total) {
        InclusiveScan(value, inclusive, op);
        total = Broadcast(inclusive, Lanes - 1);
    }
    template <class Operator> void Scan(Item value, Item &inclusive, Item &exclusive, Operator op) {
        InclusiveScan(value, inclusive, op);
        exclusive = Broadcast(inclusive, CUB_MAX(detail::logical_lane<Lanes>() - 1, 0));
    }
    template <class Operator> void Scan(Item value, Item &inclusive, Item &exclusive, Item initial, Operator op) {
        Scan(value, inclusive, exclusive, op);
        inclusive = op(initial, inclusive);
        exclusive = detail::logical_lane<Lanes>() ? Item(op(initial, exclusive)) : initial;
    }
    template <class Operator> void ExclusiveScan(Item value, Item &exclusive, Operator op) {
        Scan(value, value, exclusive, op);
    }
    template <class Operator> void ExclusiveScan(Item value, Item &exclusive, Item initial, Operator op) {
        Scan(value, value, exclusive, initial, op);
    }
    template <class Operator> void ExclusiveScan(Item value, Item &exclusive, Operator op, Item &total) {
        Scan(value, value, exclusive, op);
        total = Broadcast(value, Lanes - 1);
    }
    template <class Operator> void ExclusiveScan(Item value, Item &exclusive, Item initial, Operator op, Item &total) {
        ExclusiveScan(value, exclusive, op, total);
        exclusive = detail::logical_lane<Lanes>() ? Item(op(initial, exclusive)) : initial;
    }
    template <class... Total> void InclusiveSum(Item value, Item &inclusive, Total &...total) {
        InclusiveScan(value, inclusive, Sum(), total...);
    }
    template <class... Total> void ExclusiveSum(Item value, Item &exclusive, Total &...total) {
        ExclusiveScan(value, exclusive, Item(), Sum(), total...);
    }
};

} // namespace UNCUDA_CUB
