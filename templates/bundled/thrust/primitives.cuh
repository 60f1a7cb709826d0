// Reduce, scan and sort over any iterators, in each system. The algorithms of Thrust and CUB are made of these.
#pragma once
#include <algorithm>
#include <vector>

#include <uncuda/thrust/launching.hpp>
#ifdef __CUDACC__
#include <uncuda/parallel.hpp>
#endif

namespace thrust {
namespace detail {

template <class Value, class Operation, class Function, class... Inputs>
Value fold(policy<false>, ptrdiff_t count, Value total, Operation operation, Function function, Inputs... inputs) {
  for (ptrdiff_t index = 0; index < count; ++index) total = operation(total, function(inputs[index]...));
  return total;
}

// An inclusive scan, which adds up in the type `Value`.
template <class Value, class Input, class Output, class Operation>
void scan_items(policy<false>, ptrdiff_t count, Input input, Output output, Operation operation) {
  if (count <= 0) return;
  Value total = input[0];
  output[0] = total;
  for (ptrdiff_t index = 1; index < count; ++index) {
    total = operation(total, Value(input[index]));
    output[index] = total;
  }
}

template <class Items>
void rearrange(const std::vector<ptrdiff_t> &order, Items items) {
  std::vector<iterator_value_t<Items>> arranged;
  arranged.reserve(order.size());
  for (const ptrdiff_t from : order) arranged.push_back(items[from]);
  for (const auto &item : arranged) *items++ = item;
}

template <class Items>
void insert_at(Items items, ptrdiff_t place, ptrdiff_t from) {
  const iterator_value_t<Items> item = items[from];
  for (; from > place; --from) items[from] = iterator_value_t<Items>(items[from - 1]);
  items[place] = item;
}

// Sorts by `keys`, stably, and reorders any `values` with them. A kernel has no memory to spare, so it sorts by insertion.
template <class Less, class Keys, class... Values>
void sort_items(policy<false>, ptrdiff_t count, Less is_less, Keys keys, Values... values) {
  typedef iterator_value_t<Keys> Key;
#ifdef __CUDA_ARCH__
  for (ptrdiff_t next = 1; next < count; ++next) {
    const Key key = keys[next];
    ptrdiff_t place = next;
    while (place > 0 && is_less(key, Key(keys[place - 1]))) --place;
    detail::insert_at(keys, place, next);
    (detail::insert_at(values, place, next), ...);
  }
#else
  std::vector<ptrdiff_t> order(index_iterator(0), index_iterator{count});
  std::stable_sort(order.begin(), order.end(), [&](ptrdiff_t left, ptrdiff_t right) {
    const Key &first = keys[left], &second = keys[right];
    return is_less(first, second);
  });
  detail::rearrange(order, keys);
  (detail::rearrange(order, values), ...);
#endif
}

#ifdef __CUDACC__
template <class Value, class Operation, class Function, class... Inputs>
Value fold(policy<true> on, ptrdiff_t count, Value initial, Operation operation, Function function, Inputs... inputs) {
  if (count <= 0) return initial;
  return uncuda::parallel::reduce(on.stream, count, initial, detail::device_form(operation), detail::device_form(function),
                                  detail::device_form(inputs)...);
}

template <class Iterator, class Value>
constexpr bool points_to = std::is_same_v<decltype(detail::device_form(std::declval<Iterator>())), Value *>;

template <class Value, class Input, class Output, class Operation>
void scan_items(policy<true> on, ptrdiff_t count, Input input, Output output, Operation operation) {
  if (count <= 0) return;
  if constexpr (points_to<Output, Value> && (points_to<Input, Value> || points_to<Input, const Value>)) {
    uncuda::parallel::inclusive_scan<Value>(on.stream, count, detail::device_form(input), detail::device_form(output), detail::device_form(operation));
  } else {
    const scratch<Value, true> items(count);
    detail::run_each<copy_step>(on, count, items.start(), input);
    detail::scan_items<Value>(on, count, items.start(), items.start(), operation);
    detail::run_each<copy_step>(on, count, output, items.start());
  }
}

// An iterator's items as an array: themselves, or else a copy that `write_back` returns to them.
template <class Items, class Value = iterator_value_t<Items>, bool = points_to<Items, Value>>
struct as_array {
  Value *items;
  as_array(policy<true>, ptrdiff_t, Items given) : items(detail::device_form(given)) {}
  Value *start() const { return items; }
  void write_back(policy<true>, ptrdiff_t) const {}
};
template <class Items, class Value>
struct as_array<Items, Value, false> : scratch<Value, true> {
  Items items;
  as_array(policy<true> on, ptrdiff_t count, Items given) : scratch<Value, true>(count), items(given) {
    detail::run_each<copy_step>(on, count, this->start(), items);
  }
  void write_back(policy<true> on, ptrdiff_t count) const { detail::run_each<copy_step>(on, count, items, this->start()); }
};

template <class Less, class... Arrays>
void sort_arrays(policy<true> on, ptrdiff_t count, Less is_less, const Arrays &...arrays) {
  uncuda::parallel::stable_sort(on.stream, count, is_less, arrays.start()...);
  (arrays.write_back(on, count), ...);
}

template <class Less, class... Items>
void sort_items(policy<true> on, ptrdiff_t count, Less is_less, Items... items) {
  if (count > 1) detail::sort_arrays(on, count, detail::device_form(is_less), as_array<Items>(on, count, items)...);
}
#endif

struct mark_step {
  template <class Predicate, class... Inputs>
  static void at_index(ptrdiff_t index, ptrdiff_t *marks, Predicate &predicate, Inputs &...inputs) { marks[index] = predicate(inputs[index]...) ? 1 : 0; }
};
template <bool TakesChosen>
struct take_step {
  template <class Output, class Input>
  static void at_index(ptrdiff_t index, const ptrdiff_t *totals, Output &output, Input &input) {
    const ptrdiff_t before = index ? totals[index - 1] : 0;
    if ((totals[index] != before) == TakesChosen) output[TakesChosen ? before : index - before] = input[index];
  }
};

// The indices that a step marks with 1, by which any number of sequences can then be split.
template <bool IsParallel>
class selection {
 public:
  template <class Step, class... Arguments>
  selection(policy<IsParallel> on, ptrdiff_t count, Step, const Arguments &...arguments) : on_(on), count_(count), totals_(count) {
    detail::run_each<Step>(on, count, totals_.start(), arguments...);
    detail::scan_items<ptrdiff_t>(on, count, totals_.start(), totals_.start(), plus<ptrdiff_t>());
    chosen_ = count > 0 ? totals_.read(on, count - 1) : 0;
  }
  ptrdiff_t chosen() const { return chosen_; }

  // Writes the chosen items, or the others, in order. Returns the output's end.
  template <bool TakesChosen = true, class Input, class Output>
  Output take(Input input, Output output) const {
    detail::run_each<take_step<TakesChosen>>(on_, count_, totals_.start(), output, input);
    return output + (TakesChosen ? chosen_ : count_ - chosen_);
  }
  // Moves the chosen items to the front, and with `KeepsOthers`, the others after them. Returns the end of the chosen.
  template <bool KeepsOthers = false, class Items>
  Items move_to_front(Items items) const {
    const scratch<iterator_value_t<Items>, IsParallel> before(count_);
    detail::run_each<copy_step>(on_, count_, before.start(), items);
    if constexpr (KeepsOthers) take<false>(before.start(), items + chosen_);
    return take(before.start(), items);
  }

 private:
  policy<IsParallel> on_;
  ptrdiff_t count_, chosen_;
  scratch<ptrdiff_t, IsParallel> totals_;
};

// Marks each key that differs from its neighbour at that offset, or has none.
template <int Offset>
struct mark_boundary_step {
  template <class Keys, class Equal>
  static void at_index(ptrdiff_t index, ptrdiff_t *marks, ptrdiff_t count, Keys &keys, Equal &is_equal) {
    const ptrdiff_t left = Offset < 0 ? index - 1 : index;
    marks[index] = left < 0 || left + 1 == count || !is_equal(keys[left], keys[left + 1]) ? 1 : 0;
  }
};
typedef mark_boundary_step<-1> mark_heads_step;
typedef mark_boundary_step<1> mark_tails_step;

}  // namespace detail
}  // namespace thrust
