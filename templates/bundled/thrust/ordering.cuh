// Sorting, and the algorithms on sorted sequences.
#pragma once
#include <uncuda/std/merging.hpp>
#include <uncuda/thrust/primitives.hpp>

namespace thrust {
namespace detail {

template <bool CountsEqual>
struct rank_step {
  template <class Output, class Values, class Items, class Less>
  static void at_index(ptrdiff_t index, Output &output, Values &values, Items &items, ptrdiff_t count, Less &is_less) {
    const iterator_value_t<Values> value = values[index];
    output[index] = uncuda::merging::rank_among<CountsEqual>(items, count, value, is_less);
  }
};
typedef rank_step<false> lower_step;
typedef rank_step<true> upper_step;
struct contains_step {
  template <class Output, class Values, class Items, class Less>
  static void at_index(ptrdiff_t index, Output &output, Values &values, Items &items, ptrdiff_t count, Less &is_less) {
    const iterator_value_t<Values> value = values[index];
    const ptrdiff_t rank = uncuda::merging::rank_among<false>(items, count, value, is_less);
    output[index] = rank < count && !is_less(value, items[rank]);
  }
};

template <class Step, bool IsParallel, class Items, class Value, class Less>
ptrdiff_t search_one(policy<IsParallel> on, Items items, ptrdiff_t count, const Value &value, Less is_less) {
  if constexpr (IsParallel) {
    const scratch<ptrdiff_t, true> found(1);
    detail::run_each<Step>(on, 1, found.start(), constant_iterator<Value>(value), items, count, is_less);
    return found.read(on, 0);
  } else {
    ptrdiff_t found = 0;
    detail::run_each<Step>(on, 1, &found, &value, items, count, is_less);
    return found;
  }
}

// Puts each item of one sequence where its key falls among the keys of the other.
template <bool IsSecond>
struct interleave_step {
  template <class Output, class Input, class Keys, class Others, class Less>
  static void at_index(ptrdiff_t index, Output &output, Input &input, Keys &keys, Others &others, ptrdiff_t count, Less &is_less) {
    const iterator_value_t<Keys> key = keys[index];
    output[index + uncuda::merging::rank_among<IsSecond>(others, count, key, is_less)] = input[index];
  }
};
template <bool IsParallel, class Keys, class OtherKeys, class Input, class Other, class Output, class Less>
Output interleave(policy<IsParallel> on, Keys keys, ptrdiff_t count, OtherKeys other_keys, ptrdiff_t other_count, Input input, Other other,
                  Output output, Less is_less) {
  detail::run_each<interleave_step<false>>(on, count, output, input, keys, other_keys, other_count, is_less);
  detail::run_each<interleave_step<true>>(on, other_count, output, other, other_keys, keys, count, is_less);
  return output + (count + other_count);
}

// Marks the n-th copy of an item if the other sequence has n copies or more.
struct mark_shared_step {
  template <class Items, class Others, class Less>
  static void at_index(ptrdiff_t index, ptrdiff_t *marks, Items &items, Others &others, ptrdiff_t count, Less &is_less) {
    const iterator_value_t<Items> item = items[index];
    const ptrdiff_t earlier = index - uncuda::merging::rank_among<false>(items, index, item, is_less);
    const ptrdiff_t twin = earlier + uncuda::merging::rank_among<false>(others, count, item, is_less);
    marks[index] = twin < count && !is_less(item, others[twin]) ? 1 : 0;
  }
};
template <bool IsParallel, class Items, class Others, class Less>
selection<IsParallel> shared_items(policy<IsParallel> on, Items first, Items last, Others others, Others others_last, Less is_less) {
  return selection<IsParallel>(on, last - first, mark_shared_step(), first, others, ptrdiff_t(others_last - others), is_less);
}

// A hash of an index, which is a key to shuffle by.
struct scrambled {
  unsigned long long seed;
  unsigned long long operator()(ptrdiff_t index) const {
    unsigned long long bits = seed + 0x9e3779b97f4a7c15ull * (unsigned long long)index;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ull;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebull;
    return bits ^ bits >> 31;
  }
};

}  // namespace detail

template <bool IsParallel, class Input, class Less = less<iterator_value_t<Input>>>
void stable_sort(detail::policy<IsParallel> on, Input first, Input last, Less is_less = {}) {
  detail::sort_items(on, last - first, is_less, first);
}
UNCUDA_WITHOUT_POLICY(stable_sort)

template <bool IsParallel, class Input, class Less = less<iterator_value_t<Input>>>
void sort(detail::policy<IsParallel> on, Input first, Input last, Less is_less = {}) {
  detail::sort_items(on, last - first, is_less, first);
}
UNCUDA_WITHOUT_POLICY(sort)

template <bool IsParallel, class Input, class Values, class Less = less<iterator_value_t<Input>>>
void stable_sort_by_key(detail::policy<IsParallel> on, Input first, Input last, Values values, Less is_less = {}) {
  detail::sort_items(on, last - first, is_less, first, values);
}
UNCUDA_WITHOUT_POLICY(stable_sort_by_key)

template <bool IsParallel, class Input, class Values, class Less = less<iterator_value_t<Input>>>
void sort_by_key(detail::policy<IsParallel> on, Input first, Input last, Values values, Less is_less = {}) {
  detail::sort_items(on, last - first, is_less, first, values);
}
UNCUDA_WITHOUT_POLICY(sort_by_key)

template <bool IsParallel, class Input, class Value, class Less = less<>>
Input lower_bound(detail::policy<IsParallel> on, Input first, Input last, Value value, Less is_less = {}) {
  return first + detail::search_one<detail::lower_step>(on, first, last - first, value, is_less);
}
template <bool IsParallel, class Input, class Values, class Output, class Less = less<>>
Output lower_bound(detail::policy<IsParallel> on, Input first, Input last, Values values, Values values_last, Output output, Less is_less = {}) {
  detail::run_each<detail::lower_step>(on, values_last - values, output, values, first, ptrdiff_t(last - first), is_less);
  return output + (values_last - values);
}
UNCUDA_WITHOUT_POLICY(lower_bound)

template <bool IsParallel, class Input, class Value, class Less = less<>>
Input upper_bound(detail::policy<IsParallel> on, Input first, Input last, Value value, Less is_less = {}) {
  return first + detail::search_one<detail::upper_step>(on, first, last - first, value, is_less);
}
template <bool IsParallel, class Input, class Values, class Output, class Less = less<>>
Output upper_bound(detail::policy<IsParallel> on, Input first, Input last, Values values, Values values_last, Output output, Less is_less = {}) {
  detail::run_each<detail::upper_step>(on, values_last - values, output, values, first, ptrdiff_t(last - first), is_less);
  return output + (values_last - values);
}
UNCUDA_WITHOUT_POLICY(upper_bound)

template <bool IsParallel, class Input, class Value, class Less = less<>>
bool binary_search(detail::policy<IsParallel> on, Input first, Input last, Value value, Less is_less = {}) {
  return detail::search_one<detail::contains_step>(on, first, last - first, value, is_less);
}
template <bool IsParallel, class Input, class Values, class Output, class Less = less<>>
Output binary_search(detail::policy<IsParallel> on, Input first, Input last, Values values, Values values_last, Output output, Less is_less = {}) {
  detail::run_each<detail::contains_step>(on, values_last - values, output, values, first, ptrdiff_t(last - first), is_less);
  return output + (values_last - values);
}
UNCUDA_WITHOUT_POLICY(binary_search)

template <bool IsParallel, class Input, class Value, class Less = less<>>
pair<Input, Input> equal_range(detail::policy<IsParallel> on, Input first, Input last, Value value, Less is_less = {}) {
  return pair<Input, Input>(thrust::lower_bound(on, first, last, value, is_less), thrust::upper_bound(on, first, last, value, is_less));
}
UNCUDA_WITHOUT_POLICY(equal_range)

template <bool IsParallel, class Input, class Second, class Output, class Less = less<iterator_value_t<Input>>>
Output merge(detail::policy<IsParallel> on, Input first, Input last, Second second, Second second_last, Output output, Less is_less = {}) {
  return detail::interleave(on, first, last - first, second, second_last - second, first, second, output, is_less);
}
UNCUDA_WITHOUT_POLICY(merge)

template <bool IsParallel, class Input, class Second, class Values, class SecondValues, class Output, class ValuesOutput, class Less = less<iterator_value_t<Input>>>
pair<Output, ValuesOutput> merge_by_key(detail::policy<IsParallel> on, Input first, Input last, Second second, Second second_last,
                                        Values values, SecondValues second_values, Output output, ValuesOutput values_output, Less is_less = {}) {
  return pair<Output, ValuesOutput>(
      thrust::merge(on, first, last, second, second_last, output, is_less),
      detail::interleave(on, first, last - first, second, second_last - second, values, second_values, values_output, is_less));
}
UNCUDA_WITHOUT_POLICY(merge_by_key)

template <bool IsParallel, class Input, class Second, class Output, class Less = less<iterator_value_t<Input>>>
Output set_intersection(detail::policy<IsParallel> on, Input first, Input last, Second second, Second second_last, Output output, Less is_less = {}) {
  return detail::shared_items(on, first, last, second, second_last, is_less).template take<true>(first, output);
}
UNCUDA_WITHOUT_POLICY(set_intersection)

template <bool IsParallel, class Input, class Second, class Output, class Less = less<iterator_value_t<Input>>>
Output set_difference(detail::policy<IsParallel> on, Input first, Input last, Second second, Second second_last, Output output, Less is_less = {}) {
  return detail::shared_items(on, first, last, second, second_last, is_less).template take<false>(first, output);
}
UNCUDA_WITHOUT_POLICY(set_difference)

template <bool IsParallel, class Input, class Second, class Output, class Less = less<iterator_value_t<Input>>>
Output set_union(detail::policy<IsParallel> on, Input first, Input last, Second second, Second second_last, Output output, Less is_less = {}) {
  const detail::scratch<iterator_value_t<Second>, IsParallel> more(second_last - second);
  const auto more_end = thrust::set_difference(on, second, second_last, first, last, more.start(), is_less);
  return thrust::merge(on, first, last, more.start(), more_end, output, is_less);
}
UNCUDA_WITHOUT_POLICY(set_union)

template <bool IsParallel, class Input, class Second, class Output, class Less = less<iterator_value_t<Input>>>
Output set_symmetric_difference(detail::policy<IsParallel> on, Input first, Input last, Second second, Second second_last, Output output, Less is_less = {}) {
  const detail::scratch<iterator_value_t<Input>, IsParallel> left(last - first), right(second_last - second);
  const auto left_end = thrust::set_difference(on, first, last, second, second_last, left.start(), is_less);
  const auto right_end = thrust::set_difference(on, second, second_last, first, last, right.start(), is_less);
  return thrust::merge(on, left.start(), left_end, right.start(), right_end, output, is_less);
}
UNCUDA_WITHOUT_POLICY(set_symmetric_difference)

template <bool IsParallel, class Input, class Generator>
void shuffle(detail::policy<IsParallel> on, Input first, Input last, Generator &&generator) {
  const detail::scrambled hash{(unsigned long long)generator() << 32};
  if constexpr (IsParallel) {
    const detail::scratch<unsigned long long, true> keys(last - first);
    detail::run_each<detail::map_step>(on, last - first, keys.start(), hash, index_iterator(0));
    thrust::sort_by_key(on, keys.start(), keys.start() + (last - first), first);
  } else {
    for (ptrdiff_t index = 1; index < last - first; ++index) {
      const ptrdiff_t other = ptrdiff_t(hash(index) % (unsigned long long)(index + 1));
      const iterator_value_t<Input> item = first[index];
      first[index] = iterator_value_t<Input>(first[other]);
      first[other] = item;
    }
  }
}
template <class Input, class Generator>
void shuffle(Input first, Input last, Generator &&generator) { thrust::shuffle(detail::policy_for<Input>(), first, last, generator); }

}  // namespace thrust
