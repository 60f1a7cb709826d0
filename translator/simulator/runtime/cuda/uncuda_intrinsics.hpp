// The device functions that only CUDA has.
#pragma once
#include "uncuda_sim/device.hpp"

#define UNCUDA_MIN_MAX(Result, Left, Right)                                      \
    inline Result min(Left x, Right y) { return (Result)y < (Result)x ? y : x; } \
    inline Result max(Left x, Right y) { return (Result)y > (Result)x ? y : x; }
#define UNCUDA_INTEGER_MIN_MAX(Integer)                                  \
    UNCUDA_MIN_MAX(Integer, Integer, Integer)                            \
    UNCUDA_MIN_MAX(unsigned Integer, unsigned Integer, unsigned Integer) \
    UNCUDA_MIN_MAX(unsigned Integer, Integer, unsigned Integer)          \
    UNCUDA_MIN_MAX(unsigned Integer, unsigned Integer, Integer)
#define UNCUDA_REAL_MIN_MAX(Result, Left, Right)                                   \
    inline Result min(Left x, Right y) { return std::fmin(Result(x), Result(y)); } \
    inline Result max(Left x, Right y) { return std::fmax(Result(x), Result(y)); }
#define UNCUDA_NAMED_MIN_MAX(prefix, Integer)                              \
    inline Integer prefix##min(Integer x, Integer y) { return min(x, y); } \
    inline Integer prefix##max(Integer x, Integer y) { return max(x, y); }
UNCUDA_INTEGER_MIN_MAX(int)
UNCUDA_INTEGER_MIN_MAX(long)
UNCUDA_INTEGER_MIN_MAX(long long)
UNCUDA_REAL_MIN_MAX(float, float, float)
UNCUDA_REAL_MIN_MAX(double, double, double)
UNCUDA_REAL_MIN_MAX(double, float, double)
UNCUDA_REAL_MIN_MAX(double, double, float)
UNCUDA_NAMED_MIN_MAX(u, unsigned)
UNCUDA_NAMED_MIN_MAX(ll, long long)
UNCUDA_NAMED_MIN_MAX(ull, unsigned long long)

template <class Real, std::enable_if_t<std::is_same<Real, float>::value, int> = 0> float exp10(Real x) {
    return exp10f(x);
}
UNCUDA_YIELDING double fdivide(double x, double y) { return x / y; }
#define UNCUDA_IEEE_FMA(suffix, mode, Real) \
    inline Real __fmaf_ieee_##suffix(Real x, Real y, Real z) { return __fmaf_##suffix(x, y, z); }
UNCUDA_ROUNDINGS(UNCUDA_IEEE_FMA, float)
UNCUDA_FAST(tanhf)

#define UNCUDA_MASKED_SHUFFLE(suffix, source, Argument, Value)                                                       \
    inline Value __shfl##suffix##_sync(unsigned mask, Value value, Argument argument, int width = 32, UNCUDA_SITE) { \
        using namespace uncuda_sim;                                                                                  \
        int lane = source(argument & 31, width);                                                                     \
        return bit_cast<Value>(masked_collective(WarpOp::shuffle, mask, bit_cast<Bits>(value), lane, site));         \
    }
#define UNCUDA_MASKED_SHUFFLES(Value) UNCUDA_SHUFFLES(UNCUDA_MASKED_SHUFFLE, Value)
UNCUDA_SHUFFLED_TYPES(UNCUDA_MASKED_SHUFFLES)

#define UNCUDA_COLLECTIVE(op, value) uncuda_sim::masked_collective(uncuda_sim::WarpOp::op, mask, value, 0, site)
inline void __syncwarp(unsigned mask = ~0u, UNCUDA_SITE) { UNCUDA_COLLECTIVE(sync, 0); }
inline unsigned __ballot_sync(unsigned mask, int predicate, UNCUDA_SITE) {
    return UNCUDA_COLLECTIVE(ballot, predicate != 0);
}
inline int __any_sync(unsigned mask, int predicate, UNCUDA_SITE) { return __ballot_sync(mask, predicate, site) != 0; }
inline int __all_sync(unsigned mask, int predicate, UNCUDA_SITE) { return __ballot_sync(mask, !predicate, site) == 0; }
inline int __uni_sync(unsigned mask, int predicate, UNCUDA_SITE) {
    return __any_sync(mask, predicate, site) == __all_sync(mask, predicate, site);
}
inline unsigned __activemask() { return uncuda_sim::converged_ballot(true); }
inline unsigned __ballot(int predicate) { return uncuda_sim::converged_ballot(predicate); }

#define UNCUDA_MATCHES(Value)                                                              \
    inline unsigned __match_any_sync(unsigned mask, Value value, UNCUDA_SITE) {            \
        return UNCUDA_COLLECTIVE(match, uncuda_sim::bit_cast<uncuda_sim::Bits>(value));    \
    }                                                                                      \
    inline unsigned __match_all_sync(unsigned mask, Value value, int *same, UNCUDA_SITE) { \
        *same = __match_any_sync(mask, value, site) == __ballot_sync(mask, true, site);    \
        return *same ? mask : 0;                                                           \
    }
UNCUDA_SHUFFLED_TYPES(UNCUDA_MATCHES)

#define UNCUDA_REDUCTION(name, op, Value)                                          \
    inline Value __reduce_##name##_sync(unsigned mask, Value value, UNCUDA_SITE) { \
        return UNCUDA_COLLECTIVE(op, (long long)value);                            \
    }
UNCUDA_REDUCTION(add, add, int)
UNCUDA_REDUCTION(add, add, unsigned)
UNCUDA_REDUCTION(min, min, int)
UNCUDA_REDUCTION(min, min, unsigned)
UNCUDA_REDUCTION(max, max, int)
UNCUDA_REDUCTION(max, max, unsigned)
UNCUDA_REDUCTION(and, bit_and, unsigned)
UNCUDA_REDUCTION(or, bit_or, unsigned)
UNCUDA_REDUCTION(xor, bit_xor, unsigned)

#define UNCUDA_LOAD(name) \
    template <class Value> Value name(const Value *address) { return *address; }
#define UNCUDA_STORE(name) \
    template <class Value> void name(Value *address, std::common_type_t<Value> value) { *address = value; }
UNCUDA_LOAD(__ldca)
UNCUDA_LOAD(__ldcg)
UNCUDA_LOAD(__ldcs)
UNCUDA_LOAD(__ldlu)
UNCUDA_STORE(__stwb)
UNCUDA_STORE(__stcg)
UNCUDA_STORE(__stcs)
UNCUDA_STORE(__stwt)
template <class Value> Value __ldcv(const Value *address) { return uncuda_sim::poll(), *address; }

inline void __barrier_sync(unsigned) { uncuda_sim::barrier(uncuda_sim::Site(-1)); }
inline void __barrier_sync_count(unsigned name, unsigned threads, UNCUDA_SITE) {
    uncuda_sim::named_barrier(name, threads, true, site);
}
inline void __nanosleep(unsigned) { uncuda_sim::poll(); }
[[noreturn]] inline void __trap() { uncuda_sim::trap(); }
[[noreturn]] inline void __brkpt() { uncuda_sim::trap(); }
inline unsigned __isShared(const void *address) { return uncuda_sim::is_shared(address); }
inline unsigned __isLocal(const void *address) { return uncuda_sim::is_local(address); }
inline unsigned __isGlobal(const void *address) { return !__isShared(address) && !__isLocal(address); }
#ifndef __clang__
inline void __builtin_assume(bool) {}
#endif

// Shared addresses have 32 bits: they count from a point below all thread-local storage.
inline void *__cvta_shared_to_generic(size_t offset) {
    return reinterpret_cast<void *>(reinterpret_cast<size_t>(uncuda_sim::dynamic_shared_memory) - (1u << 30) +
                                    unsigned(offset));
}
inline size_t __cvta_generic_to_shared(const void *address) {
    return reinterpret_cast<size_t>(address) - reinterpret_cast<size_t>(__cvta_shared_to_generic(0));
}
