// CUB's block-wide sorts. Both are one stable merge sort.
#pragma once
#include <uncuda/cub/tiles.hpp>
#include <uncuda/std/merging.hpp>

namespace cub {
namespace detail {

template <class Key, class Value>
struct alignas(Key) alignas(Value) room_for_either {
  unsigned char bytes[sizeof(Key) > sizeof(Value) ? sizeof(Key) : sizeof(Value)];
};

template <class Value, int Items>
__device__ void move_sorted(void *shared, const int (&places)[Items], Value (&items)[Items], arrangement result) {
  Value *const tile = static_cast<Value *>(shared);
  __syncthreads();
  for (int item = 0; item < Items; ++item) tile[places[item]] = items[item];
  __syncthreads();
  detail::load_items(result, tile, items);
}

// Each thread keeps its keys, and follows their places through the rounds. Keys past `valid` stay where they are.
template <int Threads, int Items, class Less, class Key, class... Value>
__device__ void sort_tile(void *shared, int rank, arrangement result, int valid, Less is_less, Key (&keys)[Items], Value (&...values)[Items]) {
  Key *const tile = static_cast<Key *>(shared);
  int places[Items];
  for (int item = 0; item < Items; ++item) places[item] = rank * Items + item;
  for (int width = 1; width < Threads * Items; width *= 2) {
    __syncthreads();
    for (int item = 0; item < Items; ++item) tile[places[item]] = keys[item];
    __syncthreads();
    for (int item = 0; item < Items; ++item)
      if (places[item] < valid) places[item] = int(uncuda::merging::merged_place(tile, valid, width, places[item], is_less));
  }
  detail::move_sorted(shared, places, keys, result);
  (detail::move_sorted(shared, places, values, result), ...);
}

}  // namespace detail

template <class Key, int BlockX, int Items, class Value = NullType, int = 4, bool = true, BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS,
          auto = 0, int BlockY = 1, int BlockZ = 1, int = 0>
class BlockRadixSort : public detail::block_primitive<detail::room_for_either<Key, Value>, BlockX * BlockY * BlockZ * Items, BlockX, BlockY, BlockZ> {
  UNCUDA_BLOCK_PRIMITIVE(BlockRadixSort)
  static constexpr int bits_ = 8 * sizeof(Key);

  template <bool IsDescending, bool IsStriped, class... Arrays>
  __device__ void by_bits(int begin_bit, int end_bit, Arrays &...arrays) {
    const detail::arrangement result = IsStriped ? detail::striped(rank_, threads_) : detail::blocked(rank_, Items);
    detail::sort_tile<threads_>(shared_, rank_, result, threads_ * Items, detail::radix_less<IsDescending>{begin_bit, end_bit}, arrays...);
  }

 public:
  __device__ void Sort(Key (&keys)[Items], int begin_bit = 0, int end_bit = bits_) {
    by_bits<false, false>(begin_bit, end_bit, keys);
  }
  __device__ void Sort(Key (&keys)[Items], Value (&values)[Items], int begin_bit = 0, int end_bit = bits_) {
    by_bits<false, false>(begin_bit, end_bit, keys, values);
  }
  __device__ void SortDescending(Key (&keys)[Items], int begin_bit = 0, int end_bit = bits_) {
    by_bits<true, false>(begin_bit, end_bit, keys);
  }
  __device__ void SortDescending(Key (&keys)[Items], Value (&values)[Items], int begin_bit = 0, int end_bit = bits_) {
    by_bits<true, false>(begin_bit, end_bit, keys, values);
  }
  __device__ void SortBlockedToStriped(Key (&keys)[Items], int begin_bit = 0, int end_bit = bits_) {
    by_bits<false, true>(begin_bit, end_bit, keys);
  }
  __device__ void SortBlockedToStriped(Key (&keys)[Items], Value (&values)[Items], int begin_bit = 0, int end_bit = bits_) {
    by_bits<false, true>(begin_bit, end_bit, keys, values);
  }
  __device__ void SortDescendingBlockedToStriped(Key (&keys)[Items], int begin_bit = 0, int end_bit = bits_) {
    by_bits<true, true>(begin_bit, end_bit, keys);
  }
  __device__ void SortDescendingBlockedToStriped(Key (&keys)[Items], Value (&values)[Items], int begin_bit = 0, int end_bit = bits_) {
    by_bits<true, true>(begin_bit, end_bit, keys, values);
  }
};

template <class Key, int BlockX, int Items, class Value = NullType, int BlockY = 1, int BlockZ = 1>
class BlockMergeSort : public detail::block_primitive<detail::room_for_either<Key, Value>, BlockX * BlockY * BlockZ * Items, BlockX, BlockY, BlockZ> {
  UNCUDA_BLOCK_PRIMITIVE(BlockMergeSort)
  static constexpr int tile_ = threads_ * Items;

 public:
  template <class Less>
  __device__ void Sort(Key (&keys)[Items], Less is_less, int valid = tile_, Key = Key()) {
    detail::sort_tile<threads_>(shared_, rank_, detail::blocked(rank_, Items), valid < tile_ ? valid : tile_, is_less, keys);
  }
  template <class Less>
  __device__ void Sort(Key (&keys)[Items], Value (&values)[Items], Less is_less, int valid = tile_, Key = Key()) {
    detail::sort_tile<threads_>(shared_, rank_, detail::blocked(rank_, Items), valid < tile_ ? valid : tile_, is_less, keys, values);
  }
  template <class... Arguments>
  __device__ void StableSort(Arguments &&...arguments) { Sort(arguments...); }
};

}  // namespace cub
