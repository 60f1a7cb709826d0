// HIP's *_sync calls. The mask has 64 bits, and the kernel traps unless it names exactly the active lanes.
#pragma once
#include "uncuda_hip_prelude.hpp"

inline unsigned long long __activemask() { return __ballot(true); }

namespace uncuda_sim {
template <class Mask> Bits checked_mask(Mask given, const Site &site) {
    static_assert(std::is_integral<Mask>::value && sizeof(Mask) == 8, "the mask of a HIP warp call must have 64 bits");
    Bits mask = warpSize == 32 ? unsigned(given) : given;
#ifndef NDEBUG
    Bits passing_it = converged_collective(WarpOp::match, mask);
    if (passing_it != mask)
        fault_in_thread(site, "the mask 0x%llx is not the set of active lanes that pass it, 0x%llx", mask, passing_it);
#endif
    return mask;
}
} // namespace uncuda_sim

template <class Mask> unsigned long long __ballot_sync(Mask mask, int predicate, UNCUDA_SITE) {
    uncuda_sim::Bits lanes = uncuda_sim::checked_mask(mask, site);
    return __ballot(predicate) & lanes;
}
template <class Mask> int __any_sync(Mask mask, int predicate, UNCUDA_SITE) {
    return __ballot_sync(mask, predicate, site) != 0;
}
template <class Mask> int __all_sync(Mask mask, int predicate, UNCUDA_SITE) {
    return __ballot_sync(mask, predicate, site) == (warpSize == 32 ? unsigned(mask) : uncuda_sim::Bits(mask));
}

template <class Value> unsigned long long __match_any(Value value) {
    return uncuda_sim::converged_collective(uncuda_sim::WarpOp::match, uncuda_sim::bit_cast<uncuda_sim::Bits>(value));
}
template <class Mask, class Value> unsigned long long __match_any_sync(Mask mask, Value value, UNCUDA_SITE) {
    uncuda_sim::Bits lanes = uncuda_sim::checked_mask(mask, site);
    return __match_any(value) & lanes;
}
template <class Mask, class Value> unsigned long long __match_all_sync(Mask mask, Value value, int *same, UNCUDA_SITE) {
    uncuda_sim::Bits lanes = uncuda_sim::checked_mask(mask, site);
    *same = (__match_any(value) & lanes) == lanes;
    return *same ? lanes : 0;
}

#define UNCUDA_CHECKED_SHUFFLE(suffix, source, Argument, unused)                                                \
    template <class Mask, class Value>                                                                          \
    Value __shfl##suffix##_sync(Mask mask, Value value, Argument argument, int width = warpSize, UNCUDA_SITE) { \
        uncuda_sim::checked_mask(mask, site);                                                                   \
        return __shfl##suffix(value, argument, width);                                                          \
    }
UNCUDA_SHUFFLES(UNCUDA_CHECKED_SHUFFLE, )
