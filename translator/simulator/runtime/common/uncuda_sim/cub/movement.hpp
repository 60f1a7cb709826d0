// CUB's primitives that move items between memory and threads, and compare them with their neighbours.
#pragma once
#include "block.hpp"

namespace UNCUDA_CUB {
namespace detail {

// The place of a thread's item when rows of `lanes` threads are striped. With one lane that is the blocked order.
inline int place(int rank, int item, int count, int lanes) {
    return rank / lanes * lanes * count + item * lanes + rank % lanes;
}

template <class Input, class Item, int Count, class... Filler>
void load(int lanes, int rank, Input input, Item (&items)[Count], int valid = INT_MAX, Filler... filler) {
    for (int item = 0; item < Count; ++item)
        if (const int at = place(rank, item, Count, lanes); at < valid) items[item] = input[at];
        else ((items[item] = filler), ...);
}
template <class Output, class Item, int Count>
void store(int lanes, int rank, Output output, Item (&items)[Count], int valid = INT_MAX) {
    for (int item = 0; item < Count; ++item)
        if (const int at = place(rank, item, Count, lanes); at < valid) output[at] = items[item];
}

} // namespace detail

// Only the striped algorithms differ in their result.
#define UNCUDA_TRANSFER(Verb, VERB, verb)                                                                             \
    enum Block##Verb##Algorithm{BLOCK_##VERB##_DIRECT,         BLOCK_##VERB##_STRIPED,                                \
                                BLOCK_##VERB##_VECTORIZE,      BLOCK_##VERB##_TRANSPOSE,                              \
                                BLOCK_##VERB##_WARP_TRANSPOSE, BLOCK_##VERB##_WARP_TRANSPOSE_TIMESLICED};             \
    enum Warp##Verb##Algorithm{WARP_##VERB##_DIRECT, WARP_##VERB##_STRIPED, WARP_##VERB##_VECTORIZE,                  \
                               WARP_##VERB##_TRANSPOSE};                                                              \
    template <class... Rest> void Verb##DirectBlocked(int rank, Rest &&...rest) { detail::verb(1, rank, rest...); }   \
    template <class... Rest> void Verb##DirectBlockedVectorized(int rank, Rest &&...rest) {                           \
        detail::verb(1, rank, rest...);                                                                               \
    }                                                                                                                 \
    template <class... Rest> void Verb##DirectWarpStriped(int rank, Rest &&...rest) {                                 \
        detail::verb(warpSize, rank, rest...);                                                                        \
    }                                                                                                                 \
    template <int Threads, class... Rest> void Verb##DirectStriped(int rank, Rest &&...rest) {                        \
        detail::verb(Threads, rank, rest...);                                                                         \
    }                                                                                                                 \
    template <class Item, int Width, int Count, Block##Verb##Algorithm How = BLOCK_##VERB##_DIRECT, int Height = 1,   \
              int Depth = 1, int = 0>                                                                                 \
    struct Block##Verb : detail::Collective<char, 1> {                                                                \
        UNCUDA_COLLECTIVE_OF(char, 1)                                                                                 \
        template <class Memory, class... Rest> void Verb(Memory memory, Item (&items)[Count], Rest... rest) {         \
            if (How >= BLOCK_##VERB##_TRANSPOSE) __syncthreads();                                                     \
            detail::verb(How == BLOCK_##VERB##_STRIPED ? Width * Height * Depth : 1, rank, memory, items, rest...);   \
        }                                                                                                             \
    };                                                                                                                \
    template <class Item, int Count, Warp##Verb##Algorithm How = WARP_##VERB##_DIRECT, int Lanes = warpSize, int = 0> \
    struct Warp##Verb : detail::Collective<char, 1> {                                                                 \
        UNCUDA_COLLECTIVE_OF(char, 1)                                                                                 \
        template <class Memory, class... Rest> void Verb(Memory memory, Item (&items)[Count], Rest... rest) {         \
            detail::verb(How == WARP_##VERB##_STRIPED ? Lanes : 1, detail::logical_lane<Lanes>(), memory, items,      \
                         rest...);                                                                                    \
        }                                                                                                             \
    };
UNCUDA_TRANSFER(Load, LOAD, load)
UNCUDA_TRANSFER(Store, STORE, store)
#undef UNCUDA_TRANSFER

namespace detail {

template <class Item, int Threads, int Count, bool InWarp> struct Exchange : Collective<Item, Threads * Count> {
    UNCUDA_COLLECTIVE_OF(Item, Threads *Count)
    static constexpr int warp = CUB_MIN(Threads, warpSize);

#define UNCUDA_EXCHANGE(name, from, to)                                                     \
    template <class Output> void name(const Item(&items)[Count], Output(&results)[Count]) { \
        store(from, rank % Threads, slots, items);                                          \
        collect(to, results);                                                               \
    }                                                                                       \
    void name(Item(&items)[Count]) { name(items, items); }
    UNCUDA_EXCHANGE(StripedToBlocked, Threads, 1)
    UNCUDA_EXCHANGE(BlockedToStriped, 1, Threads)
    UNCUDA_EXCHANGE(WarpStripedToBlocked, warp, 1)
    UNCUDA_EXCHANGE(BlockedToWarpStriped, 1, warp)
#undef UNCUDA_EXCHANGE
#define UNCUDA_SCATTER(name, to)                                                         \
    template <class Output, class Rank>                                                  \
    void name(const Item(&items)[Count], Output(&results)[Count], Rank(&ranks)[Count]) { \
        for (int item = 0; item < Count; ++item)                                         \
            if (ranks[item] >= 0) slots[ranks[item]] = items[item];                      \
        collect(to, results);                                                            \
    }                                                                                    \
    template <class Rank> void name(Item(&items)[Count], Rank(&ranks)[Count]) { name(items, items, ranks); }
    UNCUDA_SCATTER(ScatterToBlocked, 1)
    UNCUDA_SCATTER(ScatterToStriped, Threads)
    UNCUDA_SCATTER(ScatterToStripedGuarded, Threads)
#undef UNCUDA_SCATTER

  private:
    void meet() {
        if constexpr (InWarp) {
            const uncuda_sim::Bits mask = ~0ull >> (64 - Threads) << LaneId() / Threads * Threads;
            uncuda_sim::masked_collective(uncuda_sim::WarpOp::sync, mask, 0, 0, uncuda_sim::Site());
        } else __syncthreads();
    }
    template <class Output> void collect(int lanes, Output (&results)[Count]) {
        meet(), load(lanes, rank % Threads, slots, results), meet();
    }
};

template <class Item, int Threads> struct Neighbours : Collective<Item, Threads> {
    UNCUDA_COLLECTIVE_OF(Item, Threads)

  protected:
    // Calls `visit(item, place, own, neighbour)`. Past the tile's edge the neighbour is `edge`, which may be null.
    template <int Count, class Visit>
    void compare(const Item (&items)[Count], int step, const Item *edge, Visit visit) {
        Item own[Count];
        std::copy(items, items + Count, own); // the results may overwrite the items
        slots[rank] = own[step < 0 ? Count - 1 : 0];
        __syncthreads();
        const Item *across = unsigned(rank + step) < Threads ? slots + rank + step : edge;
        for (int item = 0; item < Count; ++item)
            visit(item, rank * Count + item, own[item], unsigned(item + step) < Count ? own + item + step : across);
        __syncthreads();
    }
};

} // namespace detail

template <class Item, int Width, int Count, bool = false, int Height = 1, int Depth = 1, int = 0>
using BlockExchange = detail::Exchange<Item, Width * Height * Depth, Count, false>;
template <class Item, int Count, int Lanes = warpSize, int = 0>
using WarpExchange = detail::Exchange<Item, Lanes, Count, true>;

template <class Item, int Width, int Height = 1, int Depth = 1, int = 0>
struct BlockAdjacentDifference : detail::Neighbours<Item, Width * Height * Depth> {
    using detail::Neighbours<Item, Width * Height * Depth>::Neighbours;
#define UNCUDA_DIFFERENCE(name, step, valid, edge, ...)                                               \
    template <int Count, class Output, class Operator>                                                \
    void name(Item(&items)[Count], Output(&results)[Count], Operator op, ##__VA_ARGS__) {             \
        this->compare(items, step, edge, [&](int item, int at, const Item &own, const Item *other) {  \
            results[item] = other && at + (step > 0) < valid ? Output(op(own, *other)) : Output(own); \
        });                                                                                           \
    }
    UNCUDA_DIFFERENCE(SubtractLeft, -1, INT_MAX, nullptr)
    UNCUDA_DIFFERENCE(SubtractLeft, -1, INT_MAX, &before, Item before)
    UNCUDA_DIFFERENCE(SubtractLeftPartialTile, -1, valid, nullptr, int valid)
    UNCUDA_DIFFERENCE(SubtractLeftPartialTile, -1, valid, &before, int valid, Item before)
    UNCUDA_DIFFERENCE(SubtractRight, 1, INT_MAX, nullptr)
    UNCUDA_DIFFERENCE(SubtractRight, 1, INT_MAX, &after, Item after)
    UNCUDA_DIFFERENCE(SubtractRightPartialTile, 1, valid, nullptr, int valid)
#undef UNCUDA_DIFFERENCE
};

template <class Item, int Width, int Height = 1, int Depth = 1, int = 0>
struct BlockDiscontinuity : detail::Neighbours<Item, Width * Height * Depth> {
    using detail::Neighbours<Item, Width * Height * Depth>::Neighbours;
#define UNCUDA_FLAGS(name, step, edge, ...)                                                                     \
    template <int Count, class Flag, class Operator>                                                            \
    void name(Flag(&flags)[Count], Item(&items)[Count], Operator op, ##__VA_ARGS__) {                           \
        this->compare(items, step, edge, [&](int item, int at, const Item &own, const Item *other) {            \
            flags[item] = !other || (step < 0 ? differ(op, *other, own, at) : differ(op, own, *other, at + 1)); \
        });                                                                                                     \
    }
    UNCUDA_FLAGS(FlagHeads, -1, nullptr)
    UNCUDA_FLAGS(FlagHeads, -1, &before, Item before)
    UNCUDA_FLAGS(FlagTails, 1, nullptr)
    UNCUDA_FLAGS(FlagTails, 1, &after, Item after)
#undef UNCUDA_FLAGS
    template <int Count, class Flag, class Operator>
    void FlagHeadsAndTails(Flag (&heads)[Count], Flag (&tails)[Count], Item (&items)[Count], Operator op) {
        FlagHeads(heads, items, op), FlagTails(tails, items, op);
    }

  private:
    template <class Operator>
    static bool differ(Operator &op, const Item &first, const Item &second, int second_place) {
        if constexpr (std::is_invocable<Operator &, Item, Item, int>::value) return op(first, second, second_place);
        else return op(first, second);
    }
};

} // namespace UNCUDA_CUB
