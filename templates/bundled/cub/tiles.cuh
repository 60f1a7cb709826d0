// CUB's block-wide primitives that move a tile's items: between memory and threads, and among the threads.
#pragma once
#include <limits.h>

#include <uncuda/cub/block.hpp>

namespace cub {
namespace detail {

// Where a thread's items lie in a tile.
struct arrangement {
  int first, stride;
  __device__ int operator[](int item) const { return first + item * stride; }
};
__device__ inline arrangement blocked(int rank, int items) { return {rank * items, 1}; }
__device__ inline arrangement striped(int rank, int threads) { return {rank, threads}; }
__device__ inline arrangement warp_striped(int rank, int items, int width = 32) { return {rank / width * width * items + rank % width, width}; }

template <class Iterator, class Value, int Items, class... Fallback>
__device__ void load_items(arrangement places, Iterator tile, Value (&items)[Items], int valid = INT_MAX, Fallback... fallback) {
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    if (places[item] < valid) items[item] = tile[places[item]];
    else if constexpr (sizeof...(Fallback) > 0) items[item] = Value(fallback...);
  }
}
template <class Iterator, class Value, int Items>
__device__ void store_items(arrangement places, Iterator tile, const Value (&items)[Items], int valid = INT_MAX) {
#pragma unroll
  for (int item = 0; item < Items; ++item)
    if (places[item] < valid) tile[places[item]] = items[item];
}

// Each thread moves its own items, with no exchange. Code may count on the barrier that CUB's exchange has, so that stays.
template <class Value, int BlockX, int BlockY, int BlockZ, int Items, bool IsStriped, bool HasBarrier>
struct tile_mover {
  __device__ static arrangement places() {
    const int rank = RowMajorTid(BlockX, BlockY, BlockZ);
    return IsStriped ? striped(rank, BlockX * BlockY * BlockZ) : blocked(rank, Items);
  }
  __device__ static void keep_barrier() {
    if constexpr (HasBarrier) __syncthreads();
  }
};

}  // namespace detail

// `limits` are how many of the tile's items are valid, and for a load, what the others become.
template <class Value, int Items, class Iterator, class... Limits>
__device__ void LoadDirectBlocked(int rank, Iterator tile, Value (&items)[Items], Limits... limits) {
  detail::load_items(detail::blocked(rank, Items), tile, items, limits...);
}
template <int Threads, class Value, int Items, class Iterator, class... Limits>
__device__ void LoadDirectStriped(int rank, Iterator tile, Value (&items)[Items], Limits... limits) {
  detail::load_items(detail::striped(rank, Threads), tile, items, limits...);
}
template <class Value, int Items, class Iterator, class... Limits>
__device__ void LoadDirectWarpStriped(int rank, Iterator tile, Value (&items)[Items], Limits... limits) {
  detail::load_items(detail::warp_striped(rank, Items), tile, items, limits...);
}
template <class Value, int Items, class Iterator, class... Limits>
__device__ void StoreDirectBlocked(int rank, Iterator tile, Value (&items)[Items], Limits... limits) {
  detail::store_items(detail::blocked(rank, Items), tile, items, limits...);
}
template <int Threads, class Value, int Items, class Iterator, class... Limits>
__device__ void StoreDirectStriped(int rank, Iterator tile, Value (&items)[Items], Limits... limits) {
  detail::store_items(detail::striped(rank, Threads), tile, items, limits...);
}
template <class Value, int Items, class Iterator, class... Limits>
__device__ void StoreDirectWarpStriped(int rank, Iterator tile, Value (&items)[Items], Limits... limits) {
  detail::store_items(detail::warp_striped(rank, Items), tile, items, limits...);
}

enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT, BLOCK_LOAD_STRIPED, BLOCK_LOAD_VECTORIZE, BLOCK_LOAD_TRANSPOSE, BLOCK_LOAD_WARP_TRANSPOSE, BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
template <class Value, int BlockX, int Items, BlockLoadAlgorithm Algorithm = BLOCK_LOAD_DIRECT, int BlockY = 1, int BlockZ = 1, int = 0>
class BlockLoad : detail::tile_mover<Value, BlockX, BlockY, BlockZ, Items, Algorithm == BLOCK_LOAD_STRIPED, Algorithm == BLOCK_LOAD_TRANSPOSE> {
 public:
  struct TempStorage {};
  __device__ BlockLoad() {}
  __device__ BlockLoad(TempStorage &) {}
  template <class Iterator, class... Limits>
  __device__ void Load(Iterator tile, Value (&items)[Items], Limits... limits) {
    detail::load_items(this->places(), tile, items, limits...);
    this->keep_barrier();
  }
};

enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT, BLOCK_STORE_STRIPED, BLOCK_STORE_VECTORIZE, BLOCK_STORE_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};
template <class Value, int BlockX, int Items, BlockStoreAlgorithm Algorithm = BLOCK_STORE_DIRECT, int BlockY = 1, int BlockZ = 1, int = 0>
class BlockStore : detail::tile_mover<Value, BlockX, BlockY, BlockZ, Items, Algorithm == BLOCK_STORE_STRIPED, Algorithm == BLOCK_STORE_TRANSPOSE> {
 public:
  struct TempStorage {};
  __device__ BlockStore() {}
  __device__ BlockStore(TempStorage &) {}
  template <class Iterator, class... Limits>
  __device__ void Store(Iterator tile, Value (&items)[Items], Limits... limits) {
    this->keep_barrier();
    detail::store_items(this->places(), tile, items, limits...);
  }
};

template <class Value, int BlockX, int Items, bool = false, int BlockY = 1, int BlockZ = 1, int = 0>
class BlockExchange : public detail::block_primitive<Value, BlockX * BlockY * BlockZ * Items, BlockX, BlockY, BlockZ> {
  UNCUDA_BLOCK_PRIMITIVE(BlockExchange)

  __device__ detail::arrangement blocked() const { return detail::blocked(rank_, Items); }
  __device__ detail::arrangement striped() const { return detail::striped(rank_, threads_); }
  __device__ detail::arrangement warp_striped() const { return detail::warp_striped(rank_, Items, threads_ < 32 ? threads_ : 32); }

  template <class Places, class Output>
  __device__ void exchange_in_block(const Value (&input)[Items], const Places &from, Output (&output)[Items], detail::arrangement to) {
    for (int item = 0; item < Items; ++item)
      if (from[item] >= 0) shared_[from[item]] = input[item];
    __syncthreads();
    detail::load_items(to, shared_, output);
  }
  // CUB's exchange within a warp waits only for that warp, and may be used again at once.
  template <class Output>
  __device__ void exchange_in_warp(const Value (&input)[Items], detail::arrangement from, Output (&output)[Items], detail::arrangement to) {
    detail::store_items(from, shared_, input);
    __syncwarp();
    detail::load_items(to, shared_, output);
    __syncwarp();
  }

 public:
  template <class Output>
  __device__ void StripedToBlocked(const Value (&input)[Items], Output (&output)[Items]) { exchange_in_block(input, striped(), output, blocked()); }
  __device__ void StripedToBlocked(Value (&items)[Items]) { StripedToBlocked(items, items); }
  template <class Output>
  __device__ void BlockedToStriped(const Value (&input)[Items], Output (&output)[Items]) { exchange_in_block(input, blocked(), output, striped()); }
  __device__ void BlockedToStriped(Value (&items)[Items]) { BlockedToStriped(items, items); }
  template <class Output>
  __device__ void WarpStripedToBlocked(const Value (&input)[Items], Output (&output)[Items]) { exchange_in_warp(input, warp_striped(), output, blocked()); }
  __device__ void WarpStripedToBlocked(Value (&items)[Items]) { WarpStripedToBlocked(items, items); }
  template <class Output>
  __device__ void BlockedToWarpStriped(const Value (&input)[Items], Output (&output)[Items]) { exchange_in_warp(input, blocked(), output, warp_striped()); }
  __device__ void BlockedToWarpStriped(Value (&items)[Items]) { BlockedToWarpStriped(items, items); }
  template <class Output, class Rank>
  __device__ void ScatterToBlocked(const Value (&input)[Items], Output (&output)[Items], Rank (&ranks)[Items]) { exchange_in_block(input, ranks, output, blocked()); }
  template <class Rank>
  __device__ void ScatterToBlocked(Value (&items)[Items], Rank (&ranks)[Items]) { ScatterToBlocked(items, items, ranks); }
  template <class Output, class Rank>
  __device__ void ScatterToStriped(const Value (&input)[Items], Output (&output)[Items], Rank (&ranks)[Items]) { exchange_in_block(input, ranks, output, striped()); }
  template <class Rank>
  __device__ void ScatterToStriped(Value (&items)[Items], Rank (&ranks)[Items]) { ScatterToStriped(items, items, ranks); }
  template <class Output, class Rank>
  __device__ void ScatterToStripedGuarded(const Value (&input)[Items], Output (&output)[Items], Rank (&ranks)[Items]) { exchange_in_block(input, ranks, output, striped()); }
  template <class Rank>
  __device__ void ScatterToStripedGuarded(Value (&items)[Items], Rank (&ranks)[Items]) { ScatterToStripedGuarded(items, items, ranks); }
};

}  // namespace cub
