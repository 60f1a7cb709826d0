// What device code has on both fronts without including anything.
#pragma once
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>

#include "device_atomics.hpp"
#include "device_integers.hpp"
#include "device_math.hpp"
#include "device_textures.hpp"

using uncuda_sim::blockDim;
using uncuda_sim::blockIdx;
using uncuda_sim::gridDim;
using uncuda_sim::threadIdx;
constexpr int warpSize = UNCUDA_WARP_SIZE;

#define UNCUDA_SITE const uncuda_sim::Site &site = uncuda_sim::Site()

UNCUDA_INLINE void __syncthreads(UNCUDA_SITE) { uncuda_sim::barrier(site); }
inline int __syncthreads_count(int predicate, UNCUDA_SITE) { return uncuda_sim::barrier(site, predicate).yes; }
inline int __syncthreads_or(int predicate, UNCUDA_SITE) { return uncuda_sim::barrier(site, predicate).yes != 0; }
inline int __syncthreads_and(int predicate, UNCUDA_SITE) { return uncuda_sim::barrier(site, !predicate).yes == 0; }

inline long long clock64() { return uncuda_sim::nanoseconds(); }
template <class Value> Value __ldg(const Value *address) { return *address; }

namespace uncuda_sim {

inline unsigned lane_id() { return thread_rank() % UNCUDA_WARP_SIZE; }

// The lane that each kind of shuffle reads.
inline int lane_at(int lane, int width) { return (lane_id() & ~(width - 1)) + (lane & (width - 1)); }
inline int lane_below(unsigned by, int width) { return by <= (lane_id() & (width - 1)) ? lane_id() - by : lane_id(); }
inline int lane_above(unsigned by, int width) {
    return by < width - (lane_id() & (width - 1)) ? lane_id() + by : lane_id();
}
inline int lane_across(int flipped, int width) {
    int self = lane_id(), other = self ^ flipped;
    return other <= (self | (width - 1)) ? other : self;
}

// Applies ROW to each shuffle: its name's suffix, its lane function, and the type of its argument.
#define UNCUDA_SHUFFLES(ROW, ...)                 \
    ROW(, lane_at, int, __VA_ARGS__)              \
    ROW(_up, lane_below, unsigned, __VA_ARGS__)   \
    ROW(_down, lane_above, unsigned, __VA_ARGS__) \
    ROW(_xor, lane_across, int, __VA_ARGS__)
#define UNCUDA_SHUFFLED_TYPES(ROW) \
    ROW(int)                       \
    ROW(unsigned)                  \
    ROW(long)                      \
    ROW(unsigned long)             \
    ROW(long long)                 \
    ROW(unsigned long long)        \
    ROW(float)                     \
    ROW(double)

#define UNCUDA_MASKLESS_SHUFFLE(suffix, source, Argument, Value)                                                       \
    inline Value __shfl##suffix(Value value, Argument argument, int width = warpSize) {                                \
        using namespace uncuda_sim;                                                                                    \
        return bit_cast<Value>(converged_collective(WarpOp::shuffle, bit_cast<Bits>(value), source(argument, width))); \
    }
#define UNCUDA_MASKLESS_SHUFFLES(Value) UNCUDA_SHUFFLES(UNCUDA_MASKLESS_SHUFFLE, Value)

inline Bits converged_ballot(bool predicate) { return converged_collective(WarpOp::ballot, predicate); }

} // namespace uncuda_sim

UNCUDA_SHUFFLED_TYPES(UNCUDA_MASKLESS_SHUFFLES)
inline int __any(int predicate) { return uncuda_sim::converged_ballot(predicate) != 0; }
inline int __all(int predicate) { return uncuda_sim::converged_ballot(!predicate) == 0; }
