// Binary search, and the round of a merge sort in which each item finds its own place.
#pragma once
#include <stddef.h>

namespace uncuda {
namespace merging {

// Returns how many of the sorted items come before `value`, or with `CountsEqual`, do not come after it.
template <bool CountsEqual, class Items, class Value, class Less>
__host__ __device__ ptrdiff_t rank_among(Items items, ptrdiff_t count, const Value &value, Less &is_less) {
  ptrdiff_t low = 0, high = count;
  while (low < high) {
    const ptrdiff_t middle = low + (high - low) / 2;
    bool is_before;
    if constexpr (CountsEqual) is_before = !is_less(value, items[middle]);
    else is_before = is_less(items[middle], value);
    if (is_before) low = middle + 1;
    else high = middle;
  }
  return low;
}

// Returns where an item goes when sorted runs of `width` are merged in pairs. Equal items keep their order.
template <class Key, class Less>
__host__ __device__ ptrdiff_t merged_place(const Key *keys, ptrdiff_t count, ptrdiff_t width, ptrdiff_t index, Less &is_less) {
  const ptrdiff_t left = index & ~(2 * width - 1), right = left + width;
  const Key key = keys[index];
  if (index >= right) return index - width + merging::rank_among<true>(keys + left, width, key, is_less);
  if (right >= count) return index;
  return index + merging::rank_among<false>(keys + right, count - right < width ? count - right : width, key, is_less);
}

}  // namespace merging
}  // namespace uncuda
