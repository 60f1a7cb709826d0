// Which lanes of a wavefront are active together. Each check is one that a simpler scheduler gets wrong.
#include <hip/hip_runtime.h>

#include "check.h"

constexpr unsigned long long all = ~0ull >> (64 - warpSize), odd = 0xaaaaaaaaaaaaaaaa & all, even = odd >> 1;

template <int = 0> __device__ unsigned long long active() { return __ballot(1); }
__device__ unsigned long long then_some(bool some) {
    unsigned long long together = active();
    if (some) active();
    return together;
}
__device__ unsigned long long early_return(bool leave) {
    if (leave) return active();
    for (int round = 0; round < 3; ++round) active();
    return active();
}
struct Functor { __device__ unsigned long long operator()() const { return active(); } };

__global__ void paths() {
    unsigned lane = __lane_id();
    bool is_odd = lane % 2;
    unsigned long long own = is_odd ? odd : even, got;

    if (is_odd) got = active();
    else got = active();
    DEVICE_CHECK(got == own);
    DEVICE_CHECK((is_odd ? active<0>() : active<0>()) == own);
    DEVICE_CHECK((is_odd && active() != odd) + (active() != all) + (is_odd || active() != even) == is_odd);
    DEVICE_CHECK((then_some(is_odd) & then_some(is_odd)) == all);
    DEVICE_CHECK(early_return(is_odd) == own && active() == all);

    for (int round = 0; round < 3; ++round) {
        DEVICE_CHECK(active() == all);
        if (is_odd) continue;
        DEVICE_CHECK(active() == even);
    }
    for (int round = 0; round < 2; ++round)
        if (round == is_odd) DEVICE_CHECK(active() == own);

    unsigned left = lane, rounds = 0;
    while (__any(left > 0)) {
        if (left) --left, active();
        ++rounds;
    }
    DEVICE_CHECK(rounds == warpSize - 1);
    rounds = 0;
    do {
        if (rounds == lane) break;
    } while (active() == (all << ++rounds & all));
    DEVICE_CHECK(rounds == lane && active() == all);

    switch (lane % 4) {
    case 0:
    case 2: got = active(); break;
    default: got = active();
    }
    DEVICE_CHECK(got == own);
    auto lambda = [&](bool some) { if (some) DEVICE_CHECK(Functor{}() == odd); return Functor{}(); };
    DEVICE_CHECK(lambda(is_odd) == all);
    if (is_odd) DEVICE_CHECK(__shfl_xor(7, 1) == 0);  // an inactive lane reads as zero
    if (lane >= 5) return;
    DEVICE_CHECK(active() == 31);
}

int main() {
    paths<<<2, 128>>>();
    return finish();
}
