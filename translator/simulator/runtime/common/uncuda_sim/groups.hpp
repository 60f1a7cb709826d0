// The cooperative groups that both fronts have: grids, blocks, tiles and coalesced groups.
#pragma once
#include "device.hpp"

namespace uncuda_sim {

inline Bits among_lanes(WarpOp op, Bits lanes, Bits value, unsigned source, const Site &site) {
    if (!UNCUDA_AMD) return masked_collective(op, lanes, value, source, site);
    Bits result = converged_collective(op, value, source);
    return op == WarpOp::shuffle ? result : result & lanes;
}

inline unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
inline Bits block_count() { return Bits(gridDim.x) * gridDim.y * gridDim.z; }
inline Bits block_rank() { return blockIdx.x + gridDim.x * (blockIdx.y + Bits(gridDim.y) * blockIdx.z); }

// A group's members, and how they talk to each other.
struct Members {
    enum Kind { lanes_of_warp, warps_of_block, block, grid } kind;
    Bits lanes, size, rank;
    unsigned meta_rank, meta_size;

    static Members of_lanes(Bits lanes) {
        Bits below = lanes & ((Bits(1) << lane_id()) - 1);
        return {lanes_of_warp, lanes, Bits(__builtin_popcountll(lanes)), Bits(__builtin_popcountll(below)), 0, 1};
    }

    unsigned lane_of(unsigned member) const {
        Bits rest = lanes;
        if (kind == lanes_of_warp && size == Bits(64 - __builtin_clzll(lanes) - __builtin_ctzll(lanes)))
            return __builtin_ctzll(lanes) + member;
        while (member--) rest &= rest - 1;
        return rest ? __builtin_ctzll(rest) : lane_id();
    }

    // Lane bits, renumbered by rank.
    Bits by_rank(Bits some) const {
        Bits packed = 0;
        for (unsigned member = 0; member < size; ++member) packed |= (some >> lane_of(member) & 1) << member;
        return packed;
    }

    Members tile(unsigned width) const {
        Members part{warps_of_block, 0, width, rank % width};
        if (kind != lanes_of_warp && width <= UNCUDA_WARP_SIZE)
            part = of_lanes(~0ull >> (64 - width) << (lane_id() & -width));
        if (kind == lanes_of_warp) {
            Bits chosen = 0;
            for (Bits member = rank - rank % width, end = member + width; member < end && member < size; ++member)
                chosen |= Bits(1) << lane_of(member);
            part = of_lanes(chosen);
        }
        part.meta_rank = rank / width;
        part.meta_size = (size + width - 1) / width;
        return part;
    }

    void sync(const Site &site) const {
        if (kind == lanes_of_warp) among_lanes(WarpOp::sync, lanes, 0, 0, site);
        else if (kind == warps_of_block) named_barrier(thread_rank() / size, size, true, site);
        else if (kind == block) barrier(Site(-1, site.file, site.line));
        else grid_barrier(site);
    }

    Bits exchange(Bits word, unsigned member, const Site &site) const {
        if (kind == lanes_of_warp) return among_lanes(WarpOp::shuffle, lanes, word, lane_of(member), site);
        static __thread Bits offered[max_block_threads];
        offered[thread_rank()] = word;
        sync(site);
        word = offered[thread_rank() - rank + member];
        sync(site);
        return word;
    }

    template <class Value> Value shuffle(Value value, unsigned member, const Site &site) const {
        Bits words[(sizeof value + 7) / 8] = {};
        __builtin_memcpy(words, static_cast<void *>(&value), sizeof value);
        for (Bits &word : words) word = exchange(word, member, site);
        __builtin_memcpy(static_cast<void *>(&value), words, sizeof value);
        return value;
    }
};

} // namespace uncuda_sim

namespace cooperative_groups {

class thread_group {
public:
    explicit thread_group(uncuda_sim::Members members) : members(members) {}
    void sync(UNCUDA_SITE) const { members.sync(site); }
    std::conditional_t<UNCUDA_AMD, unsigned, unsigned long long> size() const { return members.size; }
    std::conditional_t<UNCUDA_AMD, unsigned, unsigned long long> thread_rank() const { return members.rank; }
#if UNCUDA_AMD
    bool is_valid() const { return members.kind != members.grid || uncuda_sim::is_cooperative_launch(); }
#else
    unsigned long long num_threads() const { return members.size; }
#endif
    uncuda_sim::Members members;
};

class thread_block : public thread_group {
public:
    thread_block() : thread_group({uncuda_sim::Members::block, 0, size(), thread_rank()}) {}
    static void sync(UNCUDA_SITE) {
        uncuda_sim::barrier(UNCUDA_AMD ? site : uncuda_sim::Site(-1, site.file, site.line));
    }
    static unsigned size() { return uncuda_sim::block_size(); }
    static unsigned thread_rank() { return uncuda_sim::thread_rank(); }
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 group_dim() { return blockDim; }
#if !UNCUDA_AMD
    static unsigned num_threads() { return size(); }
    static dim3 dim_threads() { return blockDim; }
#endif
};

class grid_group : public thread_group {
public:
    grid_group()
        : thread_group({uncuda_sim::Members::grid, 0, uncuda_sim::block_count() * uncuda_sim::block_size(),
                        uncuda_sim::block_rank() * uncuda_sim::block_size() + uncuda_sim::thread_rank()}) {}
#if !UNCUDA_AMD
    static bool is_valid() { return uncuda_sim::is_cooperative_launch(); }
    static unsigned long long num_blocks() { return uncuda_sim::block_count(); }
    static unsigned long long block_rank() { return uncuda_sim::block_rank(); }
    static dim3 group_dim() { return gridDim; }
    static dim3 dim_blocks() { return gridDim; }
    static dim3 block_index() { return blockIdx; }
#endif
};

class coalesced_group : public thread_group {
    using Mask = std::conditional_t<UNCUDA_AMD, unsigned long long, unsigned>;
    Mask collective(uncuda_sim::WarpOp op, uncuda_sim::Bits value, const uncuda_sim::Site &site) const {
        if (members.kind != members.lanes_of_warp) uncuda_sim::lacks("votes in a tile of several warps", site);
        return members.by_rank(uncuda_sim::among_lanes(op, members.lanes, value, 0, site));
    }

public:
    using thread_group::thread_group;
    unsigned size() const { return members.size; }
    unsigned num_threads() const { return members.size; }
    unsigned thread_rank() const { return members.rank; }
    unsigned meta_group_rank() const { return members.meta_rank; }
    unsigned meta_group_size() const { return members.meta_size; }
    template <class Value> Value shfl(Value value, unsigned source, UNCUDA_SITE) const {
        return members.shuffle(value, source % size(), site);
    }
    template <class Value> Value shfl_up(Value value, unsigned by, UNCUDA_SITE) const {
        return members.shuffle(value, thread_rank() - (by <= thread_rank() ? by : 0), site);
    }
    template <class Value> Value shfl_down(Value value, unsigned by, UNCUDA_SITE) const {
        return members.shuffle(value, thread_rank() + (by < size() - thread_rank() ? by : 0), site);
    }
    Mask ballot(int predicate, UNCUDA_SITE) const {
        return collective(uncuda_sim::WarpOp::ballot, predicate != 0, site);
    }
    int any(int predicate, UNCUDA_SITE) const { return ballot(predicate, site) != 0; }
    int all(int predicate, UNCUDA_SITE) const { return ballot(!predicate, site) == 0; }
    template <class Value> Mask match_any(Value value, UNCUDA_SITE) const {
        return collective(uncuda_sim::WarpOp::match, uncuda_sim::bit_cast<uncuda_sim::Bits>(value), site);
    }
    template <class Value> Mask match_all(Value value, int &same, UNCUDA_SITE) const {
        Mask equal = match_any(value, site);
        same = equal == ballot(true, site);
        return same ? equal : 0;
    }
};

template <unsigned Size, class Parent = void> class thread_block_tile : public thread_block_tile<Size> {
public:
    using thread_block_tile<Size>::thread_block_tile;
};

template <unsigned Size> class thread_block_tile<Size, void> : public coalesced_group {
    static_assert(Size && !(Size & (Size - 1)) && Size <= (UNCUDA_AMD ? UNCUDA_WARP_SIZE : 512),
                  "not a size that a tile can have");

public:
    using coalesced_group::coalesced_group;
    static constexpr unsigned size() { return Size; }
    static constexpr unsigned num_threads() { return Size; }
    template <class Value> Value shfl_xor(Value value, unsigned flipped, UNCUDA_SITE) const {
        return members.shuffle(value, thread_rank() ^ (flipped < Size ? flipped : 0), site);
    }
};

inline thread_block this_thread_block() { return {}; }
inline grid_group this_grid() { return {}; }
inline coalesced_group coalesced_threads() {
    return coalesced_group(uncuda_sim::Members::of_lanes(uncuda_sim::converged_ballot(true)));
}
inline thread_group tiled_partition(const thread_group &parent, unsigned size) {
    return thread_group(parent.members.tile(size));
}
inline coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
    return coalesced_group(parent.members.tile(size));
}
template <unsigned Size, class Parent> thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
    return thread_block_tile<Size, Parent>(parent.members.tile(Size));
}

template <class Group> void sync(const Group &group, UNCUDA_SITE) { group.sync(site); }
template <class Group> auto thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> auto group_size(const Group &group) { return group.size(); }

} // namespace cooperative_groups
