// The host API and device functions of ROCm 6.3, as far as the simulator has them. What depends on a
// macro that the user may define first is in hip/hip_runtime.h.
#pragma once
#if UNCUDA_SANITIZE
#include "uncuda_sim/checked_libc.hpp"
#endif
#include <algorithm>
#include <limits>

#include "hip/hip_version.h"
#include "uncuda_hip_api.hpp"
#include "uncuda_sim/device.hpp"

namespace uncuda_sim {
// HIP has min(T, T) for device code and only min(int, int) for host code, where all else is converted.
template <class Left, class Right>
using ExtremeOf = std::enable_if_t<std::is_same<Left, Right>::value || std::is_floating_point<Left>::value ||
                                       std::is_floating_point<Right>::value,
                                   std::common_type_t<Left, Right>>;

template <class Value> Value extreme(Value x, Value y, bool least) {
    if constexpr (std::is_arithmetic<Value>::value)
        if (!on_device) return least ? std::min<int>(x, y) : std::max<int>(x, y);
    if constexpr (std::is_floating_point<Value>::value) return least ? std::fmin(x, y) : std::fmax(x, y);
    else return (least ? x < y : y < x) ? x : y;
}
} // namespace uncuda_sim

// The pack makes these less specialised than any template of the user's, and so makes them lose to it.
#define UNCUDA_EXTREME(name, least)                                                          \
    template <int = 0> constexpr int name(int x, int y) { return (x < y) == least ? x : y; } \
    template <class Left, class... Right>                                                    \
    uncuda_sim::ExtremeOf<Left, std::common_type_t<Right...>> name(Left x, Right... y) {     \
        return uncuda_sim::extreme<std::common_type_t<Left, Right...>>(x, y..., least);      \
    }
UNCUDA_EXTREME(min, true)
UNCUDA_EXTREME(max, false)

inline unsigned __lane_id() { return uncuda_sim::lane_id(); }
inline unsigned __smid() { return blockIdx.x % uncuda_sim::multiprocessors; }
inline unsigned long long __ballot(int predicate) { return uncuda_sim::converged_ballot(predicate); }
inline unsigned long long __ballot64(int predicate) { return __ballot(predicate); }
inline uint64_t __lanemask_eq() { return uint64_t(1) << __lane_id(); }
inline uint64_t __lanemask_lt() { return __lanemask_eq() - 1; }
inline uint64_t __lanemask_gt() { return ~(2 * __lanemask_eq() - 1); }
inline long long __clock64() { return clock64(); }
inline long long wall_clock64() { return clock64(); }

inline unsigned __bitextract_u32(unsigned value, unsigned start, unsigned length) {
    return value >> (start & 31) & ((1u << (length & 31)) - 1);
}
inline unsigned __bitinsert_u32(unsigned into, unsigned field, unsigned start, unsigned length) {
    unsigned mask = (1u << (length & 31)) - 1;
    return (into & ~(mask << (start & 31))) | (field & mask) << (start & 31);
}

inline void __builtin_amdgcn_wave_barrier() { uncuda_sim::converged_collective(uncuda_sim::WarpOp::sync); }
inline void __builtin_amdgcn_s_barrier(UNCUDA_SITE) { uncuda_sim::barrier(site); }
inline void __builtin_amdgcn_s_sleep(int) { uncuda_sim::poll(); }
inline void __builtin_amdgcn_fence(int, const char *scope) {
    bool within_block = scope[0] == 'w'; // "wavefront" or "workgroup"
    within_block ? __threadfence_block() : __threadfence();
}
inline int __builtin_amdgcn_ds_bpermute(int byte_index, int value) {
    return uncuda_sim::converged_collective(uncuda_sim::WarpOp::shuffle, unsigned(value), byte_index >> 2);
}
inline int __builtin_amdgcn_readlane(int value, int lane) { return __shfl(value, lane); }
inline int __builtin_amdgcn_readfirstlane(int value) { return __shfl(value, __ffsll(__ballot(true)) - 1); }
