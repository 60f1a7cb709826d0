// Prefix sums, over a whole sequence and over each run of equal keys.
#pragma once
#include <uncuda/thrust/primitives.hpp>

namespace thrust {
namespace detail {

struct shift_step {
  template <class Value, class Input>
  static void at_index(ptrdiff_t index, Value *items, Input &input, Value &initial) {
    if (index == 0) items[0] = initial;
    else items[index] = input[index - 1];
  }
};

// The items of a segmented scan are pairs of a value and of whether a run starts there.
template <class Operation>
struct segmented {
  Operation operation;
  template <class Pair>
  Pair operator()(const Pair &left, const Pair &right) {
    if (right.second) return right;
    return Pair(operation(left.first, right.first), left.second);
  }
};
struct segment_step {
  // With an initial value, each run is shifted by one and starts with that.
  template <class Value, class Keys, class Equal, class Input, class... Initial>
  static void at_index(ptrdiff_t index, pair<Value, int> *items, Keys &keys, Equal &is_equal, Input &input, Initial &...initial) {
    items[index].second = index == 0 || !is_equal(keys[index - 1], keys[index]) ? 1 : 0;
    if constexpr (sizeof...(Initial) == 0) items[index].first = input[index];
    else if (items[index].second) items[index].first = Value(initial...);
    else items[index].first = input[index - 1];
  }
};
struct unsegment_step {
  template <class Output, class Value>
  static void at_index(ptrdiff_t index, Output &output, const pair<Value, int> *items) { output[index] = items[index].first; }
};

template <class Value, bool IsParallel, class Keys, class Input, class Output, class Equal, class Operation, class... Initial>
Output scan_runs(policy<IsParallel> on, ptrdiff_t count, Keys keys, Input input, Output output, Equal is_equal, Operation operation,
                 Initial... initial) {
  const scratch<pair<Value, int>, IsParallel> items(count);
  detail::run_each<segment_step>(on, count, items.start(), keys, is_equal, input, initial...);
  detail::scan_items<pair<Value, int>>(on, count, items.start(), items.start(), detail::wrapped<segmented>(on, operation));
  detail::run_each<unsegment_step>(on, count, output, items.start());
  return output + count;
}

}  // namespace detail

template <bool IsParallel, class Input, class Output, class Operation = plus<>>
Output inclusive_scan(detail::policy<IsParallel> on, Input first, Input last, Output output, Operation operation = {}) {
  detail::scan_items<iterator_value_t<Input>>(on, last - first, first, output, operation);
  return output + (last - first);
}
UNCUDA_WITHOUT_POLICY(inclusive_scan)

template <bool IsParallel, class Input, class Output, class Value = iterator_value_t<Input>, class Operation = plus<>>
Output exclusive_scan(detail::policy<IsParallel> on, Input first, Input last, Output output, Value total = Value(), Operation operation = {}) {
  if constexpr (IsParallel) {
    const detail::scratch<Value, true> items(last - first);
    detail::run_each<detail::shift_step>(on, last - first, items.start(), first, total);
    detail::scan_items<Value>(on, last - first, items.start(), output, operation);
  } else {
    for (ptrdiff_t index = 0; index < last - first; ++index) {
      const iterator_value_t<Input> item = first[index];
      output[index] = total;
      total = operation(total, item);
    }
  }
  return output + (last - first);
}
UNCUDA_WITHOUT_POLICY(exclusive_scan)

template <bool IsParallel, class Input, class Output, class Function, class Operation>
Output transform_inclusive_scan(detail::policy<IsParallel> on, Input first, Input last, Output output, Function function, Operation operation) {
  const auto input = thrust::make_transform_iterator(first, function);
  return thrust::inclusive_scan(on, input, input + (last - first), output, operation);
}
UNCUDA_WITHOUT_POLICY(transform_inclusive_scan)

template <bool IsParallel, class Input, class Output, class Function, class Value, class Operation>
Output transform_exclusive_scan(detail::policy<IsParallel> on, Input first, Input last, Output output, Function function, Value initial,
                                Operation operation) {
  const transform_iterator<Function, Input, Value> input(first, function);
  return thrust::exclusive_scan(on, input, input + (last - first), output, initial, operation);
}
UNCUDA_WITHOUT_POLICY(transform_exclusive_scan)

template <bool IsParallel, class Keys, class Input, class Output, class Equal = equal_to<>, class Operation = plus<>>
Output inclusive_scan_by_key(detail::policy<IsParallel> on, Keys first, Keys last, Input input, Output output, Equal is_equal = {},
                             Operation operation = {}) {
  return detail::scan_runs<iterator_value_t<Input>>(on, last - first, first, input, output, is_equal, operation);
}
UNCUDA_WITHOUT_POLICY(inclusive_scan_by_key)

template <bool IsParallel, class Keys, class Input, class Output, class Value = iterator_value_t<Input>, class Equal = equal_to<>, class Operation = plus<>>
Output exclusive_scan_by_key(detail::policy<IsParallel> on, Keys first, Keys last, Input input, Output output, Value initial = Value(),
                             Equal is_equal = {}, Operation operation = {}) {
  return detail::scan_runs<Value>(on, last - first, first, input, output, is_equal, operation, initial);
}
UNCUDA_WITHOUT_POLICY(exclusive_scan_by_key)

template <bool IsParallel, class Keys, class Input, class KeysOutput, class Output, class Equal = equal_to<>, class Operation = plus<>>
pair<KeysOutput, Output> reduce_by_key(detail::policy<IsParallel> on, Keys first, Keys last, Input input, KeysOutput keys_output,
                                       Output output, Equal is_equal = {}, Operation operation = {}) {
  const ptrdiff_t count = last - first;
  const detail::scratch<iterator_value_t<Input>, IsParallel> totals(count);
  thrust::inclusive_scan_by_key(on, first, last, input, totals.start(), is_equal, operation);
  const detail::selection<IsParallel> heads(on, count, detail::mark_heads_step(), count, first, is_equal);
  const detail::selection<IsParallel> tails(on, count, detail::mark_tails_step(), count, first, is_equal);
  const detail::scratch<iterator_value_t<Keys>, IsParallel> keys(count);  // The output may be the input.
  detail::run_each<detail::copy_step>(on, count, keys.start(), first);
  return pair<KeysOutput, Output>(heads.take(keys.start(), keys_output), tails.take(totals.start(), output));
}
UNCUDA_WITHOUT_POLICY(reduce_by_key)

}  // namespace thrust
