// The device-wide reduction, scan and sort, for a target with no library of them. Each waits for its work.
#pragma once
#include <uncuda/std/merging.hpp>
#include <uncuda/thrust/launching.hpp>

namespace uncuda {
namespace parallel {

using thrust::detail::launch_each, thrust::detail::scratch;

inline void finish(cudaStream_t stream) { thrust::detail::require_success(cudaStreamSynchronize(stream), "a kernel failed"); }

// Each of `width` threads folds every width-th item.
struct fold_step {
  template <class Value, class Operation, class Function, class... Inputs>
  static void at_index(ptrdiff_t index, Value *totals, ptrdiff_t width, ptrdiff_t count, Operation &operation, Function &function, Inputs &...inputs) {
    Value total = function(inputs[index]...);
    for (ptrdiff_t next = index + width; next < count; next += width) {
      const Value item = function(inputs[next]...);
      total = operation(total, item);
    }
    totals[index] = total;
  }
};
struct start_step {
  template <class Value, class Operation>
  static void at_index(ptrdiff_t, Value *total, Value &initial, Operation &operation) { *total = operation(initial, *total); }
};

// Returns `initial` folded with function(inputs[i]...) for each i below `count`, in any order.
template <class Value, class Operation, class Function, class... Inputs>
Value reduce(cudaStream_t stream, ptrdiff_t count, Value initial, Operation operation, Function function, Inputs... inputs) {
  ptrdiff_t width = count < 65536 ? (count + 15) / 16 : count < 1048576 ? 4096 : 65536;
  const scratch<Value, true> totals(width);
  launch_each<fold_step>(stream, width, totals.start(), width, count, operation, function, inputs...);
  while (width > 1) {
    count = width;
    width = (count + 63) / 64;
    launch_each<fold_step>(stream, width, totals.start(), width, count, operation, thrust::identity<>(), totals.start());
  }
  launch_each<start_step>(stream, 1, totals.start(), initial, operation);
  return totals.read(thrust::device.on(stream), 0);
}

constexpr ptrdiff_t chunk_length = 32;

struct scan_chunk_step {
  template <class Value, class Operation>
  static void at_index(ptrdiff_t chunk, const Value *input, Value *output, Value *totals, ptrdiff_t count, Operation &operation) {
    ptrdiff_t index = chunk * chunk_length;
    Value total = input[index];
    output[index] = total;
    while (++index < count && index % chunk_length != 0) {
      total = operation(total, input[index]);
      output[index] = total;
    }
    totals[chunk] = total;
  }
};
struct add_chunks_step {
  template <class Value, class Operation>
  static void at_index(ptrdiff_t index, Value *items, const Value *totals, Operation &operation) {
    if (index >= chunk_length) items[index] = operation(totals[index / chunk_length - 1], items[index]);
  }
};

// `output` may be `input`.
template <class Value, class Operation>
void inclusive_scan(cudaStream_t stream, ptrdiff_t count, const Value *input, Value *output, Operation operation) {
  const ptrdiff_t chunks = (count + chunk_length - 1) / chunk_length;
  const scratch<Value, true> totals(chunks);
  launch_each<scan_chunk_step>(stream, chunks, input, output, totals.start(), count, operation);
  if (chunks > 1) {
    parallel::inclusive_scan<Value>(stream, chunks, totals.start(), totals.start(), operation);
    launch_each<add_chunks_step>(stream, count, output, totals.start(), operation);
  }
  finish(stream);
}

struct merge_step {
  template <class Key, class Less>
  static void at_index(ptrdiff_t index, ptrdiff_t count, ptrdiff_t width, Less &is_less, const Key *keys, Key *merged) {
    merged[merging::merged_place(keys, count, width, index, is_less)] = keys[index];
  }
  template <class Key, class Value, class Less>
  static void at_index(ptrdiff_t index, ptrdiff_t count, ptrdiff_t width, Less &is_less, const Key *keys, const Value *values,
                       Key *merged_keys, Value *merged_values) {
    const ptrdiff_t place = merging::merged_place(keys, count, width, index, is_less);
    merged_keys[place] = keys[index];
    merged_values[place] = values[index];
  }
};

// The rounds come in pairs, so that the last one leaves the items where they were.
template <class Less, class... Items>
void merge_rounds(cudaStream_t stream, ptrdiff_t count, Less is_less, const scratch<Items, true> &...others, Items *...items) {
  for (ptrdiff_t width = 1; width < count; width *= 4) {
    launch_each<merge_step>(stream, count, count, width, is_less, items..., others.start()...);
    launch_each<merge_step>(stream, count, count, 2 * width, is_less, others.start()..., items...);
  }
  finish(stream);
}

// A NaN goes to one end, by its sign, as in a radix sort. Without a strict order the merge would lose items.
template <bool IsDescending>
struct real_order {
  template <class Real>
  static int side(Real value) { return value == value ? 0 : signbit(value) ? -1 : 1; }
  template <class Real>
  static bool is_less(Real left, Real right) { return side(left) || side(right) ? side(left) < side(right) : left < right; }
  template <class Real>
  bool operator()(const Real &left, const Real &right) const { return IsDescending ? is_less(right, left) : is_less(left, right); }
};
template <template <class> class Order, class Less, class Key>
constexpr bool is_on_reals = std::is_floating_point_v<Key> && (std::is_same_v<Less, Order<Key>> || std::is_same_v<Less, Order<void>>);

template <class Key, class... Values, class Less>
auto strict(Less is_less) {
  if constexpr (is_on_reals<functional::less, Less, Key>) return real_order<false>();
  else if constexpr (is_on_reals<functional::greater, Less, Key>) return real_order<true>();
  else return is_less;
}

// Sorts by the first array, stably. A second one is reordered with it.
template <class Less, class... Items>
void stable_sort(cudaStream_t stream, ptrdiff_t count, Less is_less, Items *...items) {
  auto order = parallel::strict<Items...>(is_less);
  parallel::merge_rounds<decltype(order), Items...>(stream, count, order, scratch<Items, true>(count)..., items...);
}

}  // namespace parallel
}  // namespace uncuda
