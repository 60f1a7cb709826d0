// Cooperative groups. A group of a fixed shape has no state, and its methods are static, so that uncuda can
// see which of their results all threads share.
#pragma once
#define _COOPERATIVE_GROUPS_H_

// A target may have a quicker way to a lane's number in kernels with warp calls.
#ifndef UNCUDA_OWN_LANE
#define UNCUDA_OWN_LANE uncuda_device::lane_id
#endif

namespace cooperative_groups {

class thread_group {
  public:
    explicit thread_group(unsigned size) : size_(size) {}
    unsigned long long size() const { return size_; }
    unsigned long long num_threads() const { return size_; }
    unsigned long long thread_rank() const { return uncuda_device::thread_rank() % size_; }
    void sync() const { uncuda_device::sync(); }

  private:
    unsigned size_;
};

struct thread_block {
    static void sync() { __syncthreads(); }
    static unsigned size() { return uncuda_device::thread_count(); }
    static unsigned num_threads() { return uncuda_device::thread_count(); }
    static unsigned thread_rank() { return uncuda_device::thread_rank(); }
    static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
    static dim3 group_dim() { return blockDim; }
    static dim3 dim_threads() { return blockDim; }
    operator thread_group() const { return thread_group(size()); }
};

struct grid_group {
    static void sync() UNCUDA_INTRINSIC(uncuda_grid_sync);
    static bool is_valid() { return num_blocks() == 1; }
    static unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
    static unsigned long long block_rank() { return blockIdx.x + gridDim.x * (blockIdx.y + 1ull * gridDim.y * blockIdx.z); }
    static unsigned long long size() { return num_blocks() * uncuda_device::thread_count(); }
    static unsigned long long num_threads() { return size(); }
    static unsigned long long thread_rank() { return block_rank() * uncuda_device::thread_count() + uncuda_device::thread_rank(); }
    static dim3 group_dim() { return gridDim; }
    static dim3 dim_blocks() { return gridDim; }
    static dim3 block_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
};

template <unsigned Size, class Parent = void> struct thread_block_tile {
    static constexpr unsigned most_threads = Size;
    unsigned parent_size;

    static constexpr unsigned size() { return Size; }
    static constexpr unsigned num_threads() { return Size; }
    static unsigned thread_rank() {
        if constexpr (Size <= 32) return UNCUDA_OWN_LANE() % Size;
        else return uncuda_device::thread_rank() % Size;
    }
    unsigned meta_group_rank() const { return uncuda_device::thread_rank() % parent_size / Size; }
    unsigned meta_group_size() const { return (parent_size + Size - 1) / Size; }
    static void sync() {
        if constexpr (Size <= 32) __syncwarp();
        else uncuda_device::sync();
    }

    static unsigned first_lane() {
        static_assert(Size <= 32, "a mask has 32 bits: use a tile of at most 32 threads");
        return UNCUDA_OWN_LANE() & ~(Size - 1);
    }
    static unsigned lanes() { return ~0u >> (32 - Size) << first_lane(); }
    // Idle threads work out the lane too, so that a compiler still sees a fixed pattern.
    template <class Value> UNCUDA_MARK("whole_group") static Value shfl(Value value, int rank) {
        if constexpr (Size <= 32) return uncuda_device::read_lane(value, first_lane() + rank % Size);
        else return uncuda_device::read_thread(value, uncuda_device::thread_rank() / Size * Size + rank % Size);
    }
    template <class Value> UNCUDA_MARK("whole_group") static Value shfl_up(Value value, unsigned by) {
        return shfl(value, thread_rank() - (by <= thread_rank() ? by : 0));
    }
    template <class Value> UNCUDA_MARK("whole_group") static Value shfl_down(Value value, unsigned by) {
        return shfl(value, thread_rank() + (thread_rank() + by < Size ? by : 0));
    }
    template <class Value> UNCUDA_MARK("whole_group") static Value shfl_xor(Value value, unsigned bits) {
        return shfl(value, thread_rank() ^ (bits < Size ? bits : 0));
    }
    static unsigned ballot(int vote) { return __ballot_sync(lanes(), vote) >> first_lane(); }
    static int any(int vote) {
        if constexpr (Size <= 32) return ballot(vote) != 0;
        else for (unsigned bits = Size / 2; bits > 0; bits /= 2) vote |= shfl_xor(vote, bits);
        return vote != 0;
    }
    static int all(int vote) { return !any(!vote); }
    template <class Value> static unsigned match_any(Value value) { return __match_any_sync(lanes(), value) >> first_lane(); }
    template <class Value> static unsigned match_all(Value value, int &same) { return __match_all_sync(lanes(), value, &same) >> first_lane(); }

    template <class Other> operator thread_block_tile<Size, Other>() const { return {parent_size}; }
    operator thread_group() const { return thread_group(Size); }
};

class coalesced_group {
  public:
    static constexpr unsigned most_threads = 32;
    explicit coalesced_group(unsigned lanes) : lanes_(lanes) {}
    unsigned lanes() const { return lanes_; }
    unsigned size() const { return __popc(lanes_); }
    unsigned num_threads() const { return size(); }
    unsigned thread_rank() const { return __popc(lanes_ & ((1u << uncuda_device::lane_id()) - 1)); }
    static unsigned meta_group_rank() { return 0; }
    static unsigned meta_group_size() { return 1; }
    static void sync() { __syncwarp(); }
    template <class Value> Value shfl(Value value, unsigned rank) const { return uncuda_device::read_lane(value, __fns(lanes_, 0, rank % size() + 1)); }
    template <class Value> Value shfl_up(Value value, unsigned by) const { return shfl(value, thread_rank() - (by <= thread_rank() ? by : 0)); }
    template <class Value> Value shfl_down(Value value, unsigned by) const { return shfl(value, thread_rank() + (thread_rank() + by < size() ? by : 0)); }
    int any(int vote) const { return __any_sync(lanes_, vote); }
    int all(int vote) const { return __all_sync(lanes_, vote); }
    unsigned ballot(int vote) const { return by_rank(__ballot_sync(lanes_, vote)); }
    template <class Value> unsigned match_any(Value value) const { return by_rank(__match_any_sync(lanes_, value)); }

  private:
    unsigned by_rank(unsigned by_lane) const {
        unsigned packed = 0;
        for (unsigned rank = 0; rank < size(); ++rank) packed |= (by_lane >> __fns(lanes_, 0, rank + 1) & 1) << rank;
        return packed;
    }
    unsigned lanes_;
};

template <unsigned Size = 1024> struct block_tile_memory {};

inline thread_block this_thread_block() { return {}; }
template <unsigned Size> thread_block this_thread_block(block_tile_memory<Size> &) { return {}; }
inline grid_group this_grid() { return {}; }
inline thread_block_tile<1> this_thread() { return {1}; }
inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned Size, class Group> thread_block_tile<Size> tiled_partition(const Group &parent) { return {unsigned(parent.size())}; }
inline thread_group tiled_partition(const thread_group &, unsigned size) { return thread_group(size); }
template <class Group, class Label> coalesced_group labeled_partition(const Group &group, Label label) {
    return coalesced_group(__match_any_sync(group.lanes(), label));
}
template <class Group> coalesced_group binary_partition(const Group &group, bool side) { return labeled_partition(group, int(side)); }

template <class Group> void sync(const Group &group) { group.sync(); }
template <class Group> void synchronize(const Group &group) { group.sync(); }
template <class Group> auto thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> auto group_size(const Group &group) { return group.size(); }

#define UNCUDA_OPERATION(name, result) \
    template <class Value> struct name { Value operator()(Value a, Value b) const { return result; } };
UNCUDA_OPERATION(plus, a + b) UNCUDA_OPERATION(less, b < a ? b : a) UNCUDA_OPERATION(greater, a < b ? b : a)
UNCUDA_OPERATION(bit_and, a & b) UNCUDA_OPERATION(bit_or, a | b) UNCUDA_OPERATION(bit_xor, a ^ b)

template <unsigned Size, class Parent, class Value, class Combine>
auto reduce(const thread_block_tile<Size, Parent> &tile, Value value, Combine combine) {
#pragma unroll
    for (unsigned bits = Size / 2; bits > 0; bits /= 2) value = combine(value, tile.shfl_xor(value, bits));
    return value;
}
template <class Value, class Combine> Value reduce(const coalesced_group &group, Value value, Combine combine) {
    return uncuda_device::fold_lanes(group.lanes(), value, combine);
}

template <class Group, class Value, class Combine = plus<Value>>
Value inclusive_scan(const Group &group, Value value, Combine combine = {}) {
#pragma unroll
    for (unsigned by = 1; by < Group::most_threads; by *= 2) {
        const Value below = group.shfl_up(value, by);
        if (by <= group.thread_rank()) value = combine(below, value);
    }
    return value;
}
template <class Group, class Value, class Combine = plus<Value>>
Value exclusive_scan(const Group &group, Value value, Combine combine = {}) {
    const Value below = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() == 0 ? Value() : below;
}

template <class Group, class Element> void memcpy_async(const Group &group, Element *to, const Element *from, size_t bytes) {
    for (size_t at = group.thread_rank(); at < bytes; at += group.size()) ((char *)to)[at] = ((const char *)from)[at];
}
template <class Group> void wait(const Group &group) { group.sync(); }
template <unsigned Stages, class Group> void wait_prior(const Group &group) { group.sync(); }

}  // namespace cooperative_groups
