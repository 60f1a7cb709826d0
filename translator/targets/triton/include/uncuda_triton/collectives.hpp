// Votes and reductions, from a ballot, a count and shuffles.
#pragma once

namespace uncuda_triton {
// Over each run of `width` lanes.
template <class Value> Value warp_sum(Value, int width);
template <class Value> Value warp_min(Value, int width);
template <class Value> Value warp_max(Value, int width);
}  // namespace uncuda_triton

inline int __syncthreads_or(int vote) { return __syncthreads_count(vote) != 0; }
inline int __syncthreads_and(int vote) { return __syncthreads_count(!vote) == 0; }
inline unsigned __activemask() { return __ballot(1); }
inline unsigned __ballot_sync(unsigned mask, int vote) { return __ballot(vote) & mask; }

template <class Value> unsigned __match_any_sync(unsigned mask, Value value) {
    std::conditional_t<sizeof(Value) <= 4, unsigned, unsigned long long> bits = 0;
    __builtin_memcpy(&bits, &value, sizeof value);
    unsigned alike = 0;
    for (int lane = 0; lane < 32; ++lane) alike |= unsigned(uncuda_device::read_lane(bits, lane) == bits) << lane;
    return alike & __ballot_sync(mask, 1);
}

#define UNCUDA_REDUCTION(name, Value, result)                                                         \
    inline Value __reduce_##name##_sync(unsigned mask, Value value) {                                 \
        return uncuda_device::fold_lanes(__ballot_sync(mask, 1), value, [](Value a, Value b) { return Value(result); }); \
    }
#define UNCUDA_NATIVE_REDUCTION(name, Value, native, result)                                          \
    inline Value __reduce_##name##_sync(unsigned mask, Value value) {                                 \
        if (mask == ~0u) return uncuda_triton::native(value, 32);                                     \
        return uncuda_device::fold_lanes(__ballot_sync(mask, 1), value, [](Value a, Value b) { return Value(result); }); \
    }
#define UNCUDA_NATIVE_REDUCTIONS(Value)                             \
    UNCUDA_NATIVE_REDUCTION(add, Value, warp_sum, unsigned(a) + b)  \
    UNCUDA_NATIVE_REDUCTION(min, Value, warp_min, min(a, b))        \
    UNCUDA_NATIVE_REDUCTION(max, Value, warp_max, max(a, b))
UNCUDA_NATIVE_REDUCTIONS(int) UNCUDA_NATIVE_REDUCTIONS(unsigned)
UNCUDA_REDUCTION(and, unsigned, a & b) UNCUDA_REDUCTION(or, unsigned, a | b) UNCUDA_REDUCTION(xor, unsigned, a ^ b)

// The bodies of half and bfloat16 ask for shuffles, which Triton makes of any value.
#define UNCUDA_SHUFFLES(Value)
