// Barriers and warp calls. The latter use sub-groups, or else exchange values through local memory between barriers.
// Every thread of the block gets to each of these, since uncuda turns the branches around them into flags.
#pragma once

#define UNCUDA_WHOLE_GROUP UNCUDA_MARK("whole_group") inline
// With sub-groups, such a function waits for its own warp alone.
#define UNCUDA_ONE_WARP UNCUDA_MARK("one_warp") UNCUDA_WHOLE_GROUP

namespace uncuda_opencl {
void local_barrier();
// Whether the original would have run this code in this thread.
bool is_active();
// An `if` on one of these two becomes an #if.
bool has_sub_groups();
bool is_cpu();
void warp_barrier();
unsigned get_sub_group_local_id();
unsigned sub_group_broadcast(unsigned, unsigned);
unsigned intel_sub_group_shuffle(unsigned, unsigned);
unsigned sub_group_reduce_add(unsigned);
}  // namespace uncuda_opencl

namespace uncuda_cl {

using namespace uncuda_device;
using namespace uncuda_opencl;
using uncuda_device::sync;

__shared__ unsigned lanes[1024];
__shared__ int votes;

#define UNCUDA_OWN_LANE uncuda_cl::own_lane
UNCUDA_MARK("one_warp") inline unsigned own_lane() {
    if (has_sub_groups()) return get_sub_group_local_id();
    else return lane_id();
}

UNCUDA_WHOLE_GROUP unsigned read_word(unsigned word, unsigned source) {
    lanes[thread_rank()] = is_active() ? word : 0;
    local_barrier();
    word = source < thread_count() ? lanes[source] : 0;
    local_barrier();
    return word;
}

UNCUDA_ONE_WARP unsigned shuffle_word(unsigned word, unsigned lane) {
    if (has_sub_groups()) {
        const unsigned given = is_active() ? word : 0;
        if (is_cpu()) {
            // Intel's compiler folds this into one permutation, while its own shuffle takes a hundred times as long.
#pragma unroll
            for (unsigned from = 0; from < 32; ++from) {
                const unsigned other = sub_group_broadcast(given, from);
                word = from == lane ? other : word;
            }
            return word;
        } else {
            return intel_sub_group_shuffle(given, lane);
        }
    } else {
        return read_word(word, thread_rank() / 32 * 32 + lane);
    }
}

// A bit for each lane of the warp that passes this word.
UNCUDA_ONE_WARP unsigned lanes_with(unsigned own, unsigned wanted) {
    unsigned found = 0;
    if (has_sub_groups()) {
#pragma unroll
        for (unsigned lane = 0; lane < 32; ++lane) found |= unsigned(sub_group_broadcast(own, lane) == wanted) << lane;
    } else {
        const unsigned first = thread_rank() & ~31u;
        lanes[thread_rank()] = own;
        local_barrier();
        for (unsigned lane = 0; lane < 32 && first + lane < thread_count(); ++lane) found |= unsigned(lanes[first + lane] == wanted) << lane;
        local_barrier();
    }
    return found;
}

UNCUDA_ONE_WARP unsigned ballot(bool vote) {
    if (has_sub_groups()) return sub_group_reduce_add(is_active() && vote ? 1u << get_sub_group_local_id() : 0);
    else return lanes_with(is_active() && vote, 1);
}

UNCUDA_WHOLE_GROUP int count_votes(bool vote) {
    if (thread_rank() == 0) votes = 0;
    local_barrier();
    if (is_active() && vote) atomicAdd(&votes, 1);
    sync();
    const int count = votes;
    local_barrier();
    return count;
}

// These are unrolled, since PoCL 3.1 fails on some loops that hold a barrier.
template <size_t... At> UNCUDA_WHOLE_GROUP void read_words(unsigned *words, unsigned source, std::index_sequence<At...>) {
    ((words[At] = read_word(words[At], source)), ...);
}
template <size_t... At> UNCUDA_WHOLE_GROUP void shuffle_words(unsigned *words, unsigned lane, std::index_sequence<At...>) {
    ((words[At] = shuffle_word(words[At], lane)), ...);
}

// The lane that each kind of shuffle reads. One that would leave its segment reads itself.
inline unsigned lane_at(int lane, int width) { return (own_lane() & ~(width - 1)) + (lane & (width - 1)); }
inline unsigned lane_up(unsigned by, int width) { return own_lane() - (by % 32 <= (own_lane() & (width - 1)) ? by % 32 : 0); }
inline unsigned lane_down(unsigned by, int width) { return own_lane() + ((own_lane() & (width - 1)) + by % 32 < unsigned(width) ? by % 32 : 0); }
inline unsigned lane_xor(int bits, int width) { return (own_lane() ^ (bits & 31)) > (own_lane() | (width - 1)) ? own_lane() : own_lane() ^ (bits & 31); }

template <class Value> unsigned lanes_like(Value value) {
    unsigned words[(sizeof(Value) + 3) / 4] = {}, found = ballot(true);
    __builtin_memcpy(words, &value, sizeof value);
    for (unsigned at = 0; at < (sizeof(Value) + 3) / 4; ++at) found &= lanes_with(words[at], words[at]);
    return found;
}

}  // namespace uncuda_cl

template <class Value> UNCUDA_WHOLE_GROUP Value uncuda_device::read_lane(Value value, unsigned lane) {
    using namespace uncuda_cl;
    if constexpr (std::is_integral<Value>::value && sizeof(Value) <= 4) {
        return Value(shuffle_word(value, lane % 32));
    } else if constexpr (std::is_integral<Value>::value) {
        const unsigned low = shuffle_word(unsigned(value), lane % 32), high = shuffle_word(unsigned(value >> 32), lane % 32);
        return Value(upsample(high, low));
    } else if constexpr (std::is_same<Value, float>::value) {
        return __uint_as_float(shuffle_word(__float_as_uint(value), lane % 32));
    } else if constexpr (std::is_same<Value, double>::value) {
        return __longlong_as_double(read_lane(__double_as_longlong(value), lane));
    } else {
        unsigned words[(sizeof(Value) + 3) / 4] = {};
        __builtin_memcpy(words, &value, sizeof value);
        shuffle_words(words, lane % 32, std::make_index_sequence<(sizeof(Value) + 3) / 4>());
        __builtin_memcpy((void *)&value, words, sizeof value);
        return value;
    }
}
template <class Value> UNCUDA_WHOLE_GROUP Value uncuda_device::read_thread(Value value, unsigned source) {
    unsigned words[(sizeof(Value) + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof value);
    uncuda_cl::read_words(words, source, std::make_index_sequence<(sizeof(Value) + 3) / 4>());
    __builtin_memcpy((void *)&value, words, sizeof value);
    return value;
}

// uncuda itself calls these: to keep a loop going while any thread is in it, and to keep a warp in step.
namespace uncuda_library {
UNCUDA_WHOLE_GROUP bool any_thread(bool vote) { return uncuda_cl::count_votes(vote) != 0; }
UNCUDA_ONE_WARP bool any_lane(bool vote) {
    if (uncuda_opencl::has_sub_groups()) return uncuda_opencl::sub_group_reduce_add(vote) != 0;
    else return any_thread(vote);
}
UNCUDA_ONE_WARP void sync_warp() {
    if (uncuda_opencl::has_sub_groups()) uncuda_opencl::warp_barrier();
    else uncuda_device::sync();
}
}  // namespace uncuda_library

inline int __syncthreads_count(int vote) { return uncuda_cl::count_votes(vote); }
inline int __syncthreads_or(int vote) { return uncuda_cl::count_votes(vote) != 0; }
inline int __syncthreads_and(int vote) { return uncuda_cl::count_votes(!vote) == 0; }

inline void __syncwarp(unsigned) { uncuda_library::sync_warp(); }
inline unsigned __activemask() { return uncuda_cl::ballot(true); }
UNCUDA_WHOLE_GROUP unsigned __ballot_sync(unsigned mask, int vote) { return uncuda_cl::ballot(vote) & mask; }
inline unsigned __ballot(int vote) { return uncuda_cl::ballot(vote); }

#define UNCUDA_SHUFFLE(name, source, Argument, Value)                                                 \
    UNCUDA_WHOLE_GROUP Value name##_sync(unsigned, Value value, Argument argument, int width) {       \
        return uncuda_device::read_lane(value, uncuda_cl::source(argument, width));                   \
    }                                                                                                 \
    inline Value name(Value value, Argument argument, int width) { return name##_sync(~0u, value, argument, width); }
#define UNCUDA_SHUFFLES(Value)                                                                        \
    UNCUDA_SHUFFLE(__shfl, lane_at, int, Value)                                                       \
    UNCUDA_SHUFFLE(__shfl_up, lane_up, unsigned, Value)                                               \
    UNCUDA_SHUFFLE(__shfl_down, lane_down, unsigned, Value)                                           \
    UNCUDA_SHUFFLE(__shfl_xor, lane_xor, int, Value)
UNCUDA_SHUFFLES(int) UNCUDA_SHUFFLES(unsigned) UNCUDA_SHUFFLES(long) UNCUDA_SHUFFLES(unsigned long)
UNCUDA_SHUFFLES(long long) UNCUDA_SHUFFLES(unsigned long long) UNCUDA_SHUFFLES(float) UNCUDA_SHUFFLES(double)

template <class Value> unsigned __match_any_sync(unsigned mask, Value value) { return uncuda_cl::lanes_like(value) & mask; }

#define UNCUDA_REDUCTION(name, Value, result)                                                         \
    inline Value __reduce_##name##_sync(unsigned mask, Value value) {                                 \
        return uncuda_device::fold_lanes(__ballot_sync(mask, 1), value, [](Value a, Value b) { return Value(result); }); \
    }
UNCUDA_REDUCTION(add, int, unsigned(a) + b) UNCUDA_REDUCTION(min, int, min(a, b)) UNCUDA_REDUCTION(max, int, max(a, b))
UNCUDA_REDUCTION(add, unsigned, a + b) UNCUDA_REDUCTION(min, unsigned, min(a, b)) UNCUDA_REDUCTION(max, unsigned, max(a, b))
UNCUDA_REDUCTION(and, unsigned, a & b) UNCUDA_REDUCTION(or, unsigned, a | b) UNCUDA_REDUCTION(xor, unsigned, a ^ b)

namespace uncuda::detail {
inline char *shared_anchor() {
    extern __shared__ char dynamic_shared[];
    return dynamic_shared;
}
}  // namespace uncuda::detail
