// Copies within a system, and between the host and the device.
#pragma once
#include <algorithm>
#include <vector>

#include <uncuda/thrust/launching.hpp>

namespace thrust {
namespace detail {

template <class Iterator, class Value = iterator_value_t<Iterator>>
constexpr bool is_array_of = std::is_same_v<Iterator, Value *> || std::is_same_v<Iterator, const Value *> ||
                             std::is_same_v<Iterator, device_ptr<Value>> || std::is_same_v<Iterator, device_ptr<const Value>>;

template <class Input, class Output>
Output upload(Input first, Input last, Output output) {
  typedef iterator_value_t<Output> Value;
  if constexpr (!is_array_of<Input, Value>) {
    const ptrdiff_t count = std::distance(first, last);
    std::allocator<Value> room;
    const auto release = [&](Value *start) { room.deallocate(start, count); };
    const std::unique_ptr<Value, decltype(release)> items(room.allocate(count), release);
    return detail::upload(items.get(), std::uninitialized_copy(first, last, items.get()), output);
  } else if constexpr (is_array_of<Output, Value>) {
    detail::copy_bytes(thrust::raw_pointer_cast(output), thrust::raw_pointer_cast(first), (last - first) * sizeof(Value));
  } else {
    const scratch<Value, true> items(last - first);
    detail::upload(first, last, items.start());
    detail::run_each<copy_step>(device, last - first, output, items.start());
  }
  return output + std::distance(first, last);
}

template <class Input, class Output>
Output download(Input first, ptrdiff_t count, Output output) {
  typedef iterator_value_t<Input> Value;
  if constexpr (!is_array_of<Input>) {
    const scratch<Value, true> items(count);
    detail::run_each<copy_step>(device, count, items.start(), first);
    return detail::download(items.start(), count, output);
  } else if constexpr (std::is_same_v<Output, Value *>) {
    detail::copy_bytes(output, thrust::raw_pointer_cast(first), count * sizeof(Value));
    return output + count;
  } else {
    std::allocator<Value> room;
    const auto release = [&](Value *start) { room.deallocate(start, count); };
    const std::unique_ptr<Value, decltype(release)> items(room.allocate(count), release);
    return std::copy(items.get(), detail::download(first, count, items.get()), output);
  }
}

}  // namespace detail

template <bool IsParallel, class Input, class Output>
Output copy(detail::policy<IsParallel> on, Input first, Input last, Output output) {
  if constexpr (!IsParallel) {
    for (; first != last; ++first, ++output) *output = *first;
    return output;
  } else {
    typedef iterator_value_t<Input> Value;
    if constexpr (detail::is_array_of<Input> && detail::is_array_of<Output, Value>)
      detail::copy_bytes(thrust::raw_pointer_cast(output), thrust::raw_pointer_cast(first), (last - first) * sizeof(Value), on.stream);
    else detail::run_each<detail::copy_step>(on, last - first, output, first);
    return output + (last - first);
  }
}

template <class Input, class Output>
Output copy(Input first, Input last, Output output) {
  if constexpr (detail::has_system<host_system_tag, Input> && detail::has_system<device_system_tag, Output>) return detail::upload(first, last, output);
  else if constexpr (detail::has_system<device_system_tag, Input> && detail::has_system<host_system_tag, Output>) return detail::download(first, last - first, output);
  else return thrust::copy(detail::policy_for<Input, Output>(), first, last, output);
}

template <bool IsParallel, class Input, class Output>
Output copy_n(detail::policy<IsParallel> on, Input first, ptrdiff_t count, Output output) { return thrust::copy(on, first, first + count, output); }
template <class Input, class Output>
Output copy_n(Input first, ptrdiff_t count, Output output) { return thrust::copy(first, std::next(first, count), output); }

template <class... Arguments>
auto uninitialized_copy(Arguments... arguments) { return thrust::copy(arguments...); }
template <class... Arguments>
auto uninitialized_copy_n(Arguments... arguments) { return thrust::copy_n(arguments...); }

}  // namespace thrust
