// The algorithms that make one value of a sequence.
#pragma once
#include <uncuda/thrust/primitives.hpp>

namespace thrust {
namespace detail {

// Counts 1 where a predicate holds.
template <class Predicate>
struct one_if {
  Predicate predicate;
  template <class Value>
  ptrdiff_t operator()(Value &&value) { return predicate(value) ? 1 : 0; }
};
// Gives an index where a predicate holds, and else one past all.
template <class Predicate>
struct index_if {
  Predicate predicate;
  template <class... Values>
  ptrdiff_t operator()(ptrdiff_t index, Values &&...values) { return predicate(values...) ? index : ptrdiff_t(~size_t(0) >> 1); }
};
template <class Value>
struct with_index {
  pair<Value, ptrdiff_t> operator()(ptrdiff_t index, const Value &value) const { return pair<Value, ptrdiff_t>(value, index); }
};
// Of two values with their indices, gives the one that comes first in an order; the earlier of equals.
template <class Less>
struct earliest {
  Less is_less;
  template <class Pair>
  Pair operator()(const Pair &left, const Pair &right) {
    if (is_less(left.first, right.first)) return left;
    if (is_less(right.first, left.first) || right.second < left.second) return right;
    return left;
  }
};
template <class Less>
struct backwards {
  Less is_less;
  template <class Left, class Right>
  bool operator()(const Left &left, const Right &right) { return is_less(right, left); }
};

template <class Value, bool IsParallel, class Input>
Value first_item(policy<IsParallel> on, Input input) {
  if constexpr (!IsParallel) {
    return *input;
  } else {
    const scratch<Value, true> item(1);
    detail::run_each<copy_step>(on, 1, item.start(), input);
    return item.read(on, 0);
  }
}

template <bool IsParallel, class Predicate, class... Inputs>
ptrdiff_t first_where(policy<IsParallel> on, ptrdiff_t count, Predicate predicate, Inputs... inputs) {
  return detail::fold(on, count, count, minimum<ptrdiff_t>(), detail::wrapped<index_if>(on, predicate), index_iterator(0), inputs...);
}

}  // namespace detail

template <bool IsParallel, class Input, class Function, class Value, class Operation>
Value transform_reduce(detail::policy<IsParallel> on, Input first, Input last, Function function, Value initial, Operation operation) {
  return detail::fold(on, last - first, initial, operation, function, first);
}
UNCUDA_WITHOUT_POLICY(transform_reduce)

template <bool IsParallel, class Input, class Value = iterator_value_t<Input>, class Operation = plus<Value>>
Value reduce(detail::policy<IsParallel> on, Input first, Input last, Value initial = Value(), Operation operation = {}) {
  return detail::fold(on, last - first, initial, operation, identity<iterator_value_t<Input>>(), first);
}
UNCUDA_WITHOUT_POLICY(reduce)

template <bool IsParallel, class Input, class Second, class Value, class Sum = plus<Value>, class Product = multiplies<Value>>
Value inner_product(detail::policy<IsParallel> on, Input first, Input last, Second second, Value initial, Sum sum = {}, Product product = {}) {
  return detail::fold(on, last - first, initial, sum, product, first, second);
}
UNCUDA_WITHOUT_POLICY(inner_product)

template <bool IsParallel, class Input, class Predicate>
ptrdiff_t count_if(detail::policy<IsParallel> on, Input first, Input last, Predicate predicate) {
  return detail::fold(on, last - first, ptrdiff_t(0), plus<ptrdiff_t>(), detail::wrapped<detail::one_if>(on, predicate), first);
}
UNCUDA_WITHOUT_POLICY(count_if)

template <bool IsParallel, class Input, class Value>
ptrdiff_t count(detail::policy<IsParallel> on, Input first, Input last, Value value) {
  return thrust::count_if(on, first, last, placeholders::_1 == value);
}
UNCUDA_WITHOUT_POLICY(count)

template <bool IsParallel, class Input, class Predicate>
Input find_if(detail::policy<IsParallel> on, Input first, Input last, Predicate predicate) {
  return first + detail::first_where(on, last - first, predicate, first);
}
UNCUDA_WITHOUT_POLICY(find_if)

template <bool IsParallel, class Input, class Predicate>
Input find_if_not(detail::policy<IsParallel> on, Input first, Input last, Predicate predicate) {
  return thrust::find_if(on, first, last, thrust::not_fn(predicate));
}
UNCUDA_WITHOUT_POLICY(find_if_not)

template <bool IsParallel, class Input, class Value>
Input find(detail::policy<IsParallel> on, Input first, Input last, Value value) {
  return thrust::find_if(on, first, last, placeholders::_1 == value);
}
UNCUDA_WITHOUT_POLICY(find)

template <bool IsParallel, class Input, class Predicate>
bool any_of(detail::policy<IsParallel> on, Input first, Input last, Predicate predicate) {
  return thrust::find_if(on, first, last, predicate) != last;
}
UNCUDA_WITHOUT_POLICY(any_of)

template <bool IsParallel, class Input, class Predicate>
bool none_of(detail::policy<IsParallel> on, Input first, Input last, Predicate predicate) {
  return !thrust::any_of(on, first, last, predicate);
}
UNCUDA_WITHOUT_POLICY(none_of)

template <bool IsParallel, class Input, class Predicate>
bool all_of(detail::policy<IsParallel> on, Input first, Input last, Predicate predicate) {
  return thrust::find_if_not(on, first, last, predicate) == last;
}
UNCUDA_WITHOUT_POLICY(all_of)

template <bool IsParallel, class Input, class Predicate>
Input partition_point(detail::policy<IsParallel> on, Input first, Input last, Predicate predicate) {
  return thrust::find_if_not(on, first, last, predicate);
}
UNCUDA_WITHOUT_POLICY(partition_point)

template <bool IsParallel, class Input, class Predicate>
bool is_partitioned(detail::policy<IsParallel> on, Input first, Input last, Predicate predicate) {
  return thrust::none_of(on, thrust::find_if_not(on, first, last, predicate), last, predicate);
}
UNCUDA_WITHOUT_POLICY(is_partitioned)

template <bool IsParallel, class Input, class Second, class Equal = equal_to<>>
pair<Input, Second> mismatch(detail::policy<IsParallel> on, Input first, Input last, Second second, Equal is_equal = {}) {
  const ptrdiff_t index = detail::first_where(on, last - first, thrust::not_fn(is_equal), first, second);
  return pair<Input, Second>(first + index, second + index);
}
UNCUDA_WITHOUT_POLICY(mismatch)

template <bool IsParallel, class Input, class Second, class Equal = equal_to<>>
bool equal(detail::policy<IsParallel> on, Input first, Input last, Second second, Equal is_equal = {}) {
  return thrust::mismatch(on, first, last, second, is_equal).first == last;
}
UNCUDA_WITHOUT_POLICY(equal)

template <bool IsParallel, class Input, class Less = less<iterator_value_t<Input>>>
Input is_sorted_until(detail::policy<IsParallel> on, Input first, Input last, Less is_less = {}) {
  return first == last ? last : first + (1 + detail::first_where(on, last - first - 1, is_less, first + 1, first));
}
UNCUDA_WITHOUT_POLICY(is_sorted_until)

template <bool IsParallel, class Input, class Less = less<iterator_value_t<Input>>>
bool is_sorted(detail::policy<IsParallel> on, Input first, Input last, Less is_less = {}) {
  return thrust::is_sorted_until(on, first, last, is_less) == last;
}
UNCUDA_WITHOUT_POLICY(is_sorted)

template <bool IsParallel, class Input, class Less = less<iterator_value_t<Input>>>
Input min_element(detail::policy<IsParallel> on, Input first, Input last, Less is_less = {}) {
  typedef iterator_value_t<Input> Value;
  if (first == last) return last;
  const pair<Value, ptrdiff_t> initial(detail::first_item<Value>(on, first), 0);
  const auto least = detail::wrapped<detail::earliest>(on, is_less);
  return first + detail::fold(on, last - first, initial, least, detail::with_index<Value>(), index_iterator(0), first).second;
}
UNCUDA_WITHOUT_POLICY(min_element)

template <bool IsParallel, class Input, class Less = less<iterator_value_t<Input>>>
Input max_element(detail::policy<IsParallel> on, Input first, Input last, Less is_less = {}) {
  return thrust::min_element(on, first, last, detail::wrapped<detail::backwards>(on, is_less));
}
UNCUDA_WITHOUT_POLICY(max_element)

template <bool IsParallel, class Input, class Less = less<iterator_value_t<Input>>>
pair<Input, Input> minmax_element(detail::policy<IsParallel> on, Input first, Input last, Less is_less = {}) {
  return pair<Input, Input>(thrust::min_element(on, first, last, is_less), thrust::max_element(on, first, last, is_less));
}
UNCUDA_WITHOUT_POLICY(minmax_element)

}  // namespace thrust
