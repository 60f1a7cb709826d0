// The algorithms that treat each item by itself.
#pragma once
#include <uncuda/thrust/copying.hpp>

namespace thrust {
namespace detail {

template <class Value>
struct constant {
  Value value;
  template <class... Ignored>
  Value operator()(const Ignored &...) const { return value; }
};
// A number is converted on the host, so that `fill(floats, 0.0)` needs no device with doubles.
template <class Output, class Value, class Item = iterator_value_t<Output>>
auto constant_for(const Value &value) {
  return constant<std::conditional_t<std::is_arithmetic_v<Item>, Item, Value>>{std::conditional_t<std::is_arithmetic_v<Item>, Item, Value>(value)};
}
template <class Value>
struct progression {
  Value start, step;
  Value operator()(ptrdiff_t index) const { return Value(start + step * Value(index)); }
};
struct choose_step {
  template <class Output, class Input, class Predicate, class Stencil, class Value>
  static void at_index(ptrdiff_t index, Output &output, Input &input, Predicate &predicate, Stencil &stencil, Value &value) {
    if (predicate(stencil[index])) output[index] = value;
    else output[index] = input[index];
  }
};
struct swap_step {
  template <class Left, class Right>
  static void at_index(ptrdiff_t index, Left &left, Right &right) {
    const iterator_value_t<Left> kept = left[index];
    left[index] = right[index];
    right[index] = kept;
  }
};
struct mirror_step {
  template <class Output, class Input>
  static void at_index(ptrdiff_t index, Output &output, Input &input, ptrdiff_t count) { output[index] = input[count - 1 - index]; }
};
struct reverse_step {
  template <class Items>
  static void at_index(ptrdiff_t index, Items &items, ptrdiff_t count) {
    Items left = items + index, right = items + (count - 1 - index);
    swap_step::at_index(0, left, right);
  }
};
template <bool IsGather>
struct indexed_step {
  template <class Output, class Input, class Map, class Predicate, class Stencil>
  static void at_index(ptrdiff_t index, Output &output, Input &input, Map &map, Predicate &predicate, Stencil &stencil) {
    if (!predicate(stencil[index])) return;
    const ptrdiff_t other = iterator_value_t<Map>(map[index]);
    output[IsGather ? index : other] = input[IsGather ? other : index];
  }
};
typedef indexed_step<true> gather_step;
typedef indexed_step<false> scatter_step;
struct difference_step {
  template <class Output, class Value, class Operation>
  static void at_index(ptrdiff_t index, Output &output, const Value *items, Operation &operation) {
    if (index == 0) output[0] = items[0];
    else output[index] = operation(items[index], items[index - 1]);
  }
};

}  // namespace detail

template <bool IsParallel, class Input, class Function>
Input for_each(detail::policy<IsParallel> on, Input first, Input last, Function function) {
  detail::run_each<detail::visit_step>(on, last - first, function, first);
  return last;
}
UNCUDA_WITHOUT_POLICY(for_each)

template <bool IsParallel, class Input, class Function>
Input for_each_n(detail::policy<IsParallel> on, Input first, ptrdiff_t count, Function function) {
  return thrust::for_each(on, first, first + count, function);
}
UNCUDA_WITHOUT_POLICY(for_each_n)

template <bool IsParallel, class Input, class Output, class Function>
Output transform(detail::policy<IsParallel> on, Input first, Input last, Output output, Function function) {
  detail::run_each<detail::map_step>(on, last - first, output, function, first);
  return output + (last - first);
}
template <bool IsParallel, class Input, class Second, class Output, class Function>
Output transform(detail::policy<IsParallel> on, Input first, Input last, Second second, Output output, Function function) {
  detail::run_each<detail::map_step>(on, last - first, output, function, first, second);
  return output + (last - first);
}
UNCUDA_WITHOUT_POLICY(transform)

template <bool IsParallel, class Input, class Output, class Function, class Predicate>
Output transform_if(detail::policy<IsParallel> on, Input first, Input last, Output output, Function function, Predicate predicate) {
  detail::run_each<detail::map_if_step>(on, last - first, predicate, first, output, function, first);
  return output + (last - first);
}
template <bool IsParallel, class Input, class Stencil, class Output, class Function, class Predicate>
Output transform_if(detail::policy<IsParallel> on, Input first, Input last, Stencil stencil, Output output, Function function, Predicate predicate) {
  detail::run_each<detail::map_if_step>(on, last - first, predicate, stencil, output, function, first);
  return output + (last - first);
}
template <bool IsParallel, class Input, class Second, class Stencil, class Output, class Function, class Predicate>
Output transform_if(detail::policy<IsParallel> on, Input first, Input last, Second second, Stencil stencil, Output output, Function function,
                    Predicate predicate) {
  detail::run_each<detail::map_if_step>(on, last - first, predicate, stencil, output, function, first, second);
  return output + (last - first);
}
UNCUDA_WITHOUT_POLICY(transform_if)

template <bool IsParallel, class Output, class Function>
void generate(detail::policy<IsParallel> on, Output first, Output last, Function function) {
  detail::run_each<detail::map_step>(on, last - first, first, function);
}
UNCUDA_WITHOUT_POLICY(generate)

template <bool IsParallel, class Output, class Function>
Output generate_n(detail::policy<IsParallel> on, Output first, ptrdiff_t count, Function function) {
  thrust::generate(on, first, first + count, function);
  return first + count;
}
UNCUDA_WITHOUT_POLICY(generate_n)

template <bool IsParallel, class Output, class Value>
void fill(detail::policy<IsParallel> on, Output first, Output last, Value value) {
  thrust::generate(on, first, last, detail::constant_for<Output>(value));
}
UNCUDA_WITHOUT_POLICY(fill)

template <bool IsParallel, class Output, class Value>
Output fill_n(detail::policy<IsParallel> on, Output first, ptrdiff_t count, Value value) {
  return thrust::generate_n(on, first, count, detail::constant_for<Output>(value));
}
UNCUDA_WITHOUT_POLICY(fill_n)

template <bool IsParallel, class Output, class Value>
void uninitialized_fill(detail::policy<IsParallel> on, Output first, Output last, Value value) {
  thrust::fill(on, first, last, value);
}
UNCUDA_WITHOUT_POLICY(uninitialized_fill)

template <bool IsParallel, class Output, class Value>
Output uninitialized_fill_n(detail::policy<IsParallel> on, Output first, ptrdiff_t count, Value value) {
  return thrust::fill_n(on, first, count, value);
}
UNCUDA_WITHOUT_POLICY(uninitialized_fill_n)

template <bool IsParallel, class Output, class Function>
void tabulate(detail::policy<IsParallel> on, Output first, Output last, Function function) {
  detail::run_each<detail::map_step>(on, last - first, first, function, index_iterator(0));
}
UNCUDA_WITHOUT_POLICY(tabulate)

template <bool IsParallel, class Output, class Value = iterator_value_t<Output>>
void sequence(detail::policy<IsParallel> on, Output first, Output last, Value start = Value(0), Value step = Value(1)) {
  thrust::tabulate(on, first, last, detail::progression<Value>{start, step});
}
UNCUDA_WITHOUT_POLICY(sequence)

template <bool IsParallel, class Input, class Stencil, class Predicate, class Value>
void replace_if(detail::policy<IsParallel> on, Input first, Input last, Stencil stencil, Predicate predicate, Value value) {
  detail::run_each<detail::map_if_step>(on, last - first, predicate, stencil, first, detail::constant_for<Input>(value));
}
template <bool IsParallel, class Input, class Predicate, class Value>
void replace_if(detail::policy<IsParallel> on, Input first, Input last, Predicate predicate, Value value) {
  thrust::replace_if(on, first, last, first, predicate, value);
}
UNCUDA_WITHOUT_POLICY(replace_if)

template <bool IsParallel, class Input, class Value>
void replace(detail::policy<IsParallel> on, Input first, Input last, Value old_value, Value value) {
  thrust::replace_if(on, first, last, placeholders::_1 == old_value, value);
}
UNCUDA_WITHOUT_POLICY(replace)

template <bool IsParallel, class Input, class Stencil, class Output, class Predicate, class Value>
Output replace_copy_if(detail::policy<IsParallel> on, Input first, Input last, Stencil stencil, Output output, Predicate predicate, Value value) {
  detail::run_each<detail::choose_step>(on, last - first, output, first, predicate, stencil, value);
  return output + (last - first);
}
template <bool IsParallel, class Input, class Output, class Predicate, class Value>
Output replace_copy_if(detail::policy<IsParallel> on, Input first, Input last, Output output, Predicate predicate, Value value) {
  return thrust::replace_copy_if(on, first, last, first, output, predicate, value);
}
UNCUDA_WITHOUT_POLICY(replace_copy_if)

template <bool IsParallel, class Input, class Output, class Value>
Output replace_copy(detail::policy<IsParallel> on, Input first, Input last, Output output, Value old_value, Value value) {
  return thrust::replace_copy_if(on, first, last, output, placeholders::_1 == old_value, value);
}
UNCUDA_WITHOUT_POLICY(replace_copy)

template <bool IsParallel, class Map, class Stencil, class Input, class Output, class Predicate = identity<>>
Output gather_if(detail::policy<IsParallel> on, Map first, Map last, Stencil stencil, Input input, Output output, Predicate predicate = {}) {
  detail::run_each<detail::gather_step>(on, last - first, output, input, first, predicate, stencil);
  return output + (last - first);
}
UNCUDA_WITHOUT_POLICY(gather_if)

template <bool IsParallel, class Map, class Input, class Output>
Output gather(detail::policy<IsParallel> on, Map first, Map last, Input input, Output output) {
  return thrust::gather_if(on, first, last, index_iterator(1), input, output);
}
UNCUDA_WITHOUT_POLICY(gather)

template <bool IsParallel, class Input, class Map, class Stencil, class Output, class Predicate = identity<>>
void scatter_if(detail::policy<IsParallel> on, Input first, Input last, Map map, Stencil stencil, Output output, Predicate predicate = {}) {
  detail::run_each<detail::scatter_step>(on, last - first, output, first, map, predicate, stencil);
}
UNCUDA_WITHOUT_POLICY(scatter_if)

template <bool IsParallel, class Input, class Map, class Output>
void scatter(detail::policy<IsParallel> on, Input first, Input last, Map map, Output output) {
  thrust::scatter_if(on, first, last, map, index_iterator(1), output);
}
UNCUDA_WITHOUT_POLICY(scatter)

template <bool IsParallel, class Input, class Output>
Output swap_ranges(detail::policy<IsParallel> on, Input first, Input last, Output output) {
  detail::run_each<detail::swap_step>(on, last - first, first, output);
  return output + (last - first);
}
UNCUDA_WITHOUT_POLICY(swap_ranges)

template <bool IsParallel, class Input>
void reverse(detail::policy<IsParallel> on, Input first, Input last) {
  detail::run_each<detail::reverse_step>(on, (last - first) / 2, first, ptrdiff_t(last - first));
}
UNCUDA_WITHOUT_POLICY(reverse)

template <bool IsParallel, class Input, class Output>
Output reverse_copy(detail::policy<IsParallel> on, Input first, Input last, Output output) {
  detail::run_each<detail::mirror_step>(on, last - first, output, first, ptrdiff_t(last - first));
  return output + (last - first);
}
UNCUDA_WITHOUT_POLICY(reverse_copy)

template <bool IsParallel, class Input, class Output, class Operation = minus<iterator_value_t<Input>>>
Output adjacent_difference(detail::policy<IsParallel> on, Input first, Input last, Output output, Operation operation = {}) {
  const detail::scratch<iterator_value_t<Input>, IsParallel> items(last - first);
  thrust::copy(on, first, last, items.start());
  detail::run_each<detail::difference_step>(on, last - first, output, items.start(), operation);
  return output + (last - first);
}
UNCUDA_WITHOUT_POLICY(adjacent_difference)

}  // namespace thrust
