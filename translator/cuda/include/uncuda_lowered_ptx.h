// What lowered PTX calls, besides uncuda/ptx.hpp.
#pragma once
#include "uncuda/ptx.hpp"

namespace uncuda {
using uncuda_device::lane_id;
using uncuda_device::read_lane;
inline void syncwarp(unsigned) { __syncwarp(); }
inline unsigned activemask() { return __activemask(); }
inline unsigned ballot_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote); }
inline bool all_sync(unsigned mask, bool vote) { return __all_sync(mask, vote); }
inline bool any_sync(unsigned mask, bool vote) { return __any_sync(mask, vote); }
inline bool uni_sync(unsigned mask, bool vote) { return __uni_sync(mask, vote); }
namespace detail {
// Only a target that keeps all shared memory together defines this.
inline char *shared_anchor();
}  // namespace detail
#define UNCUDA_ROUNDED(name) \
    inline float f##name(float x, float y) { return __f##name(x, y); } \
    inline double d##name(double x, double y) { return __d##name(x, y); }
UNCUDA_ROUNDED(add_rn) UNCUDA_ROUNDED(sub_rn) UNCUDA_ROUNDED(mul_rn)
}  // namespace uncuda
