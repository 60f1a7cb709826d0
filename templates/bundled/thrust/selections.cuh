// The algorithms that keep some items, or put them first.
#pragma once
#include <uncuda/thrust/primitives.hpp>

namespace thrust {

template <bool IsParallel, class Input, class Stencil, class Output, class Predicate>
Output copy_if(detail::policy<IsParallel> on, Input first, Input last, Stencil stencil, Output output, Predicate predicate) {
  if constexpr (IsParallel) {
    return detail::selection<IsParallel>(on, last - first, detail::mark_step(), predicate, stencil).take(first, output);
  } else {
    for (; first != last; ++first, ++stencil)
      if (predicate(*stencil)) *output++ = *first;
    return output;
  }
}
template <bool IsParallel, class Input, class Output, class Predicate>
Output copy_if(detail::policy<IsParallel> on, Input first, Input last, Output output, Predicate predicate) {
  return thrust::copy_if(on, first, last, first, output, predicate);
}
UNCUDA_WITHOUT_POLICY(copy_if)

template <bool IsParallel, class Input, class Stencil, class Output, class Predicate>
Output remove_copy_if(detail::policy<IsParallel> on, Input first, Input last, Stencil stencil, Output output, Predicate predicate) {
  return thrust::copy_if(on, first, last, stencil, output, thrust::not_fn(predicate));
}
template <bool IsParallel, class Input, class Output, class Predicate>
Output remove_copy_if(detail::policy<IsParallel> on, Input first, Input last, Output output, Predicate predicate) {
  return thrust::remove_copy_if(on, first, last, first, output, predicate);
}
UNCUDA_WITHOUT_POLICY(remove_copy_if)

template <bool IsParallel, class Input, class Output, class Value>
Output remove_copy(detail::policy<IsParallel> on, Input first, Input last, Output output, Value value) {
  return thrust::remove_copy_if(on, first, last, output, placeholders::_1 == value);
}
UNCUDA_WITHOUT_POLICY(remove_copy)

template <bool IsParallel, class Input, class Stencil, class Predicate>
Input remove_if(detail::policy<IsParallel> on, Input first, Input last, Stencil stencil, Predicate predicate) {
  if constexpr (IsParallel) return detail::selection<IsParallel>(on, last - first, detail::mark_step(), thrust::not_fn(predicate), stencil).move_to_front(first);
  else return thrust::remove_copy_if(on, first, last, stencil, first, predicate);
}
template <bool IsParallel, class Input, class Predicate>
Input remove_if(detail::policy<IsParallel> on, Input first, Input last, Predicate predicate) {
  return thrust::remove_if(on, first, last, first, predicate);
}
UNCUDA_WITHOUT_POLICY(remove_if)

template <bool IsParallel, class Input, class Value>
Input remove(detail::policy<IsParallel> on, Input first, Input last, Value value) {
  return thrust::remove_if(on, first, last, placeholders::_1 == value);
}
UNCUDA_WITHOUT_POLICY(remove)

template <bool IsParallel, class Input, class Stencil, class Predicate>
Input stable_partition(detail::policy<IsParallel> on, Input first, Input last, Stencil stencil, Predicate predicate) {
  return detail::selection<IsParallel>(on, last - first, detail::mark_step(), predicate, stencil).template move_to_front<true>(first);
}
template <bool IsParallel, class Input, class Predicate>
Input stable_partition(detail::policy<IsParallel> on, Input first, Input last, Predicate predicate) {
  return thrust::stable_partition(on, first, last, first, predicate);
}
UNCUDA_WITHOUT_POLICY(stable_partition)

template <bool IsParallel, class... Arguments>
auto partition(detail::policy<IsParallel> on, Arguments... arguments) { return thrust::stable_partition(on, arguments...); }
UNCUDA_WITHOUT_POLICY(partition)

template <bool IsParallel, class Input, class Stencil, class Chosen, class Others, class Predicate>
pair<Chosen, Others> stable_partition_copy(detail::policy<IsParallel> on, Input first, Input last, Stencil stencil, Chosen chosen, Others others, Predicate predicate) {
  const detail::selection<IsParallel> marked(on, last - first, detail::mark_step(), predicate, stencil);
  return pair<Chosen, Others>(marked.take(first, chosen), marked.template take<false>(first, others));
}
template <bool IsParallel, class Input, class Chosen, class Others, class Predicate>
pair<Chosen, Others> stable_partition_copy(detail::policy<IsParallel> on, Input first, Input last, Chosen chosen, Others others, Predicate predicate) {
  return thrust::stable_partition_copy(on, first, last, first, chosen, others, predicate);
}
UNCUDA_WITHOUT_POLICY(stable_partition_copy)

template <bool IsParallel, class... Arguments>
auto partition_copy(detail::policy<IsParallel> on, Arguments... arguments) {
  return thrust::stable_partition_copy(on, arguments...);
}
UNCUDA_WITHOUT_POLICY(partition_copy)

template <bool IsParallel, class Input, class Output, class Equal = equal_to<iterator_value_t<Input>>>
Output unique_copy(detail::policy<IsParallel> on, Input first, Input last, Output output, Equal is_equal = {}) {
  if constexpr (IsParallel) {
    const detail::selection<IsParallel> heads(on, last - first, detail::mark_heads_step(), ptrdiff_t(last - first), first, is_equal);
    return heads.take(first, output);
  } else {
    while (first != last) {
      const iterator_value_t<Input> head = *first;
      do ++first;
      while (first != last && is_equal(head, *first));
      *output++ = head;
    }
    return output;
  }
}
UNCUDA_WITHOUT_POLICY(unique_copy)

template <bool IsParallel, class Input, class Equal = equal_to<iterator_value_t<Input>>>
Input unique(detail::policy<IsParallel> on, Input first, Input last, Equal is_equal = {}) {
  if constexpr (IsParallel) {
    const detail::selection<IsParallel> heads(on, last - first, detail::mark_heads_step(), ptrdiff_t(last - first), first, is_equal);
    return heads.move_to_front(first);
  } else {
    return thrust::unique_copy(on, first, last, first, is_equal);
  }
}
UNCUDA_WITHOUT_POLICY(unique)

template <bool IsParallel, class Input, class Equal = equal_to<iterator_value_t<Input>>>
ptrdiff_t unique_count(detail::policy<IsParallel> on, Input first, Input last, Equal is_equal = {}) {
  const detail::selection<IsParallel> heads(on, last - first, detail::mark_heads_step(), ptrdiff_t(last - first), first, is_equal);
  return heads.chosen();
}
UNCUDA_WITHOUT_POLICY(unique_count)

template <bool IsParallel, class Input, class Values, class Equal = equal_to<iterator_value_t<Input>>>
pair<Input, Values> unique_by_key(detail::policy<IsParallel> on, Input first, Input last, Values values, Equal is_equal = {}) {
  const detail::selection<IsParallel> heads(on, last - first, detail::mark_heads_step(), ptrdiff_t(last - first), first, is_equal);
  return pair<Input, Values>(heads.move_to_front(first), heads.move_to_front(values));
}
UNCUDA_WITHOUT_POLICY(unique_by_key)

template <bool IsParallel, class Input, class Values, class Output, class ValuesOutput, class Equal = equal_to<iterator_value_t<Input>>>
pair<Output, ValuesOutput> unique_by_key_copy(detail::policy<IsParallel> on, Input first, Input last, Values values, Output output,
                                              ValuesOutput values_output, Equal is_equal = {}) {
  const detail::selection<IsParallel> heads(on, last - first, detail::mark_heads_step(), ptrdiff_t(last - first), first, is_equal);
  return pair<Output, ValuesOutput>(heads.take(first, output), heads.take(values, values_output));
}
UNCUDA_WITHOUT_POLICY(unique_by_key_copy)

}  // namespace thrust
