// The reductions of a tile that Triton has calls for.
#pragma once
#include_next <cooperative_groups.h>

namespace cooperative_groups {
#define UNCUDA_TILE_REDUCTION(Combine, native)                                                    \
    template <unsigned Size, class Parent, class Value>                                           \
    auto reduce(const thread_block_tile<Size, Parent> &tile, Value value, Combine<Value> combine) { \
        if constexpr (std::is_arithmetic<Value>::value && sizeof(Value) >= 4 && Size <= 32) {     \
            return uncuda_triton::native(value, Size);                                            \
        } else {                                                                                  \
            return reduce(tile, value, [=](Value a, Value b) { return combine(a, b); });          \
        }                                                                                         \
    }
UNCUDA_TILE_REDUCTION(plus, warp_sum) UNCUDA_TILE_REDUCTION(less, warp_min) UNCUDA_TILE_REDUCTION(greater, warp_max)
}  // namespace cooperative_groups
