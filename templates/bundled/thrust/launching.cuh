// Run one step for each index, on the device or in a loop. Every algorithm that is no reduction, scan or sort rests on this.
#pragma once
#include <memory>

#include <uncuda/thrust/iterators.hpp>
#include <uncuda/thrust/stepping.hpp>

namespace thrust {
namespace detail {

// What a kernel gets for an argument: plain pointers in place of device_ptr, and of a lambda that the host can call
// too, only the part that is for the device.
template <class Value, class = void>
struct on_device {
  static const Value &form(const Value &value) { return value; }
};
template <class Value>
auto device_form(const Value &value) { return on_device<Value>::form(value); }

template <class Lambda>
struct on_device<Lambda, std::void_t<typename Lambda::device_closure>> {
  static auto form(const Lambda &lambda) { return lambda.captures; }
};
template <class Value>
struct on_device<device_ptr<Value>> {
  static Value *form(device_ptr<Value> address) { return address.get(); }
};
template <class Function, class Iterator, class Reference, class Value>
struct on_device<transform_iterator<Function, Iterator, Reference, Value>> {
  static auto form(const transform_iterator<Function, Iterator, Reference, Value> &given) {
    auto function = detail::device_form(given.functor());
    auto base = detail::device_form(given.base());
    return transform_iterator<decltype(function), decltype(base), typename transformed<Reference, Function, Iterator>::type, Value>(base, function);
  }
};
template <class Function, class Iterator>
struct on_device<transform_output_iterator<Function, Iterator>> {
  static auto form(const transform_output_iterator<Function, Iterator> &given) {
    return thrust::make_transform_output_iterator(detail::device_form(given.base()), detail::device_form(given.functor()));
  }
};
template <class Items, class Indices>
struct on_device<permutation_iterator<Items, Indices>> {
  static auto form(const permutation_iterator<Items, Indices> &given) {
    return thrust::make_permutation_iterator(detail::device_form(given.items()), detail::device_form(given.base()));
  }
};
template <class Iterator>
struct on_device<reverse_iterator<Iterator>> {
  static auto form(const reverse_iterator<Iterator> &given) { return thrust::make_reverse_iterator(detail::device_form(given.base())); }
};
template <class... Iterators>
struct on_device<zip_iterator<tuple<Iterators...>>> {
  static auto form(const zip_iterator<tuple<Iterators...>> &given) {
    return uncuda::tuples::apply([](const Iterators &...each) { return thrust::make_zip_iterator(detail::device_form(each)...); },
                                 given.get_iterator_tuple());
  }
};

// The same for the library's own wrappers of a function, which are aggregates that start with it.
template <template <class> class Wrapper, class Function>
struct on_device<Wrapper<Function>, std::enable_if_t<std::is_same_v<Wrapper<Function>, uncuda::functional::negated<Function>> ||
                                                     std::is_same_v<Wrapper<Function>, zip_function<Function>>>> {
  static auto form(const Wrapper<Function> &given) {
    const auto &[function] = given;
    return Wrapper<decltype(detail::device_form(function))>{detail::device_form(function)};
  }
};

// Puts a function into a wrapper that is an aggregate, in the form that the policy's system calls.
template <template <class> class Wrapper, bool IsParallel, class Function>
auto wrapped(policy<IsParallel>, const Function &function) {
  if constexpr (IsParallel) return Wrapper<decltype(detail::device_form(function))>{detail::device_form(function)};
  else return Wrapper<Function>{function};
}

#ifdef __CUDACC__
template <class Step, class... Arguments>
__global__ void each_index(ptrdiff_t count, Arguments... arguments) {
  const ptrdiff_t index = ptrdiff_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (index < count) Step::at_index(index, arguments...);
}

template <class Step, class... Arguments>
void launch_each(cudaStream_t stream, ptrdiff_t count, Arguments... arguments) {
  if (count <= 0) return;
  each_index<Step, Arguments...><<<unsigned((count + 255) / 256), 256, 0, stream>>>(count, arguments...);
  detail::require_success(cudaPeekAtLastError(), "a launch failed");
}

template <class Step, class... Arguments>
void run_each(policy<true> on, ptrdiff_t count, const Arguments &...arguments) {
  detail::launch_each<Step>(on.stream, count, detail::device_form(arguments)...);
  detail::require_success(cudaStreamSynchronize(on.stream), "a kernel failed");
}
#endif

template <class Step, class... Arguments>
void run_each(policy<false>, ptrdiff_t count, Arguments... arguments) {
  for (ptrdiff_t index = 0; index < count; ++index) Step::at_index(index, arguments...);
}

struct visit_step {
  template <class Function, class Input>
  static void at_index(ptrdiff_t index, Function &function, Input &input) { function(input[index]); }
};
struct copy_step {
  template <class Output, class Input>
  static void at_index(ptrdiff_t index, Output &output, Input &input) { output[index] = input[index]; }
};
struct map_step {
  template <class Output, class Function, class... Inputs>
  static void at_index(ptrdiff_t index, Output &output, Function &function, Inputs &...inputs) { output[index] = function(inputs[index]...); }
};
struct map_if_step {
  template <class Predicate, class Stencil, class... Others>
  static void at_index(ptrdiff_t index, Predicate &predicate, Stencil &stencil, Others &...others) {
    if (predicate(stencil[index])) map_step::at_index(index, others...);
  }
};

// Room for an algorithm's intermediate values, where it runs.
template <class Value, bool IsParallel>
class scratch {
 public:
  explicit scratch(ptrdiff_t count) : items_(new Value[count]) {}
  Value *start() const { return items_.get(); }
  Value read(policy<false>, ptrdiff_t index) const { return items_[index]; }

 private:
  std::unique_ptr<Value[]> items_;
};
template <class Value>
class scratch<Value, true> {
 public:
  explicit scratch(ptrdiff_t count) : items_(thrust::device_malloc<Value>(count).get()) {}
  scratch(const scratch &) = delete;
  ~scratch() { cudaFree(items_); }
  Value *start() const { return items_; }
  Value read(policy<true> on, ptrdiff_t index) const {
    alignas(Value) char bytes[sizeof(Value)];
    detail::copy_bytes(bytes, items_ + index, sizeof(Value), on.stream);
    return *reinterpret_cast<Value *>(bytes);
  }

 private:
  Value *items_;
};

}  // namespace detail
}  // namespace thrust

// Declares the forms of an algorithm that take no policy, and run where their iterators point.
#define UNCUDA_WITHOUT_POLICY(name)                                                                   \
  template <class First, class... Others, std::enable_if_t<!detail::is_policy<First>, int> = 0>       \
  auto name(First first, Others... others) {                                                          \
    if constexpr ((detail::only_steps<First> || ... || detail::only_steps<Others>))                   \
      return detail::run_with_indices([](auto... all) { return name(host, all...); }, first, others...); \
    else return name(detail::policy_for<First, Others...>(), first, others...);                       \
  }
