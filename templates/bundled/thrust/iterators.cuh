// Thrust's fancy iterators, and the form in which a kernel gets an iterator.
#pragma once
#include <uncuda/thrust/facade.hpp>

namespace thrust {

template <class Value, class System = use_default, class Traversal = use_default, class Difference = use_default>
class counting_iterator
    : public iterator_facade<counting_iterator<Value, System, Traversal, Difference>, Value,
                             detail::or_default<System, any_system_tag>, Traversal, Value> {
 public:
  counting_iterator() : value_() {}
  explicit counting_iterator(Value start) : value_(start) {}
  const Value &base() const { return value_; }
  Value dereference() const { return value_; }
  void advance(ptrdiff_t count) { value_ = Value(value_ + count); }
  ptrdiff_t distance_to(const counting_iterator &other) const {
    if constexpr (std::is_integral_v<Value>) return ptrdiff_t(other.value_) - ptrdiff_t(value_);
    else return ptrdiff_t(other.value_ - value_);
  }

 private:
  Value value_;
};
template <class Value>
counting_iterator<Value> make_counting_iterator(Value start) { return counting_iterator<Value>(start); }

typedef counting_iterator<ptrdiff_t> index_iterator;

template <class Value, class Index = use_default, class System = use_default>
class constant_iterator
    : public iterator_adaptor<constant_iterator<Value, Index, System>, index_iterator, Value, System, use_default, Value> {
 public:
  constant_iterator() : value_() {}
  constant_iterator(const Value &given, ptrdiff_t index = 0) : constant_iterator::iterator_adaptor(index_iterator(index)), value_(given) {}
  const Value &value() const { return value_; }
  Value dereference() const { return value_; }

 private:
  Value value_;
};
template <class Value>
constant_iterator<Value> make_constant_iterator(Value value, ptrdiff_t index = 0) { return constant_iterator<Value>(value, index); }

namespace detail {
struct ignored {
  ignored() = default;
  template <class Value>
  ignored(const Value &) {}
};
}  // namespace detail

template <class System = use_default>
class discard_iterator
    : public iterator_adaptor<discard_iterator<System>, index_iterator, detail::ignored, System, use_default, detail::ignored> {
 public:
  discard_iterator(ptrdiff_t index = 0) : discard_iterator::iterator_adaptor(index_iterator(index)) {}
  detail::ignored dereference() const { return detail::ignored(); }
};
inline discard_iterator<> make_discard_iterator(ptrdiff_t index = 0) { return discard_iterator<>(index); }

namespace detail {
template <class Reference, class Function, class Iterator>
struct transformed { typedef Reference type; };
template <class Function, class Iterator>
struct transformed<use_default, Function, Iterator> {
  typedef std::decay_t<decltype(std::declval<Function &>()(std::declval<const iterator_value_t<Iterator> &>()))> type;
};

// Lambdas cannot be assigned, and iterators must be.
template <class Function>
struct assignable {
  mutable Function function;
  assignable() = default;
  assignable(const Function &given) : function(given) {}
  assignable(const assignable &) = default;
  void operator=(const assignable &other) { __builtin_memcpy((void *)&function, (const void *)&other.function, sizeof(Function)); }
};
}  // namespace detail

template <class Function, class Iterator, class Reference = use_default, class Value = use_default>
class transform_iterator
    : public iterator_adaptor<transform_iterator<Function, Iterator, Reference, Value>, Iterator,
                              detail::or_default<Value, std::decay_t<typename detail::transformed<Reference, Function, Iterator>::type>>,
                              use_default, use_default, typename detail::transformed<Reference, Function, Iterator>::type> {
 public:
  transform_iterator() = default;
  transform_iterator(const Iterator &base, Function function = Function()) : transform_iterator::iterator_adaptor(base), held_(function) {}
  Function functor() const { return held_.function; }
  typename transform_iterator::reference dereference() const {
    const iterator_value_t<Iterator> &value = *this->base();
    return held_.function(value);
  }

 private:
  detail::assignable<Function> held_;
};
template <class Function, class Iterator>
transform_iterator<Function, Iterator> make_transform_iterator(Iterator base, Function function) {
  return transform_iterator<Function, Iterator>(base, function);
}

namespace detail {
template <class Function, class Iterator>
struct transforming_reference {
  mutable Function function;
  Iterator place;
  template <class Value>
  void operator=(const Value &value) const { *place = function(value); }
};
}  // namespace detail

template <class Function, class Iterator>
class transform_output_iterator
    : public iterator_adaptor<transform_output_iterator<Function, Iterator>, Iterator, use_default, use_default, use_default,
                              detail::transforming_reference<Function, Iterator>> {
 public:
  transform_output_iterator(const Iterator &base, Function function) : transform_output_iterator::iterator_adaptor(base), held_(function) {}
  Function functor() const { return held_.function; }
  detail::transforming_reference<Function, Iterator> dereference() const { return {held_.function, this->base()}; }

 private:
  detail::assignable<Function> held_;
};
template <class Function, class Iterator>
transform_output_iterator<Function, Iterator> make_transform_output_iterator(Iterator base, Function function) {
  return transform_output_iterator<Function, Iterator>(base, function);
}

template <class Items, class Indices>
class permutation_iterator
    : public iterator_adaptor<permutation_iterator<Items, Indices>, Indices, iterator_value_t<Items>,
                              detail::common_system<Items, Indices>, use_default, iterator_reference_t<Items>> {
 public:
  permutation_iterator() = default;
  permutation_iterator(Items items, Indices indices) : permutation_iterator::iterator_adaptor(indices), items_(items) {}
  const Items &items() const { return items_; }
  iterator_reference_t<Items> dereference() const { return items_[ptrdiff_t(iterator_value_t<Indices>(*this->base()))]; }

 private:
  Items items_;
};
template <class Items, class Indices>
permutation_iterator<Items, Indices> make_permutation_iterator(Items items, Indices indices) {
  return permutation_iterator<Items, Indices>(items, indices);
}

template <class Iterator>
class reverse_iterator : public iterator_adaptor<reverse_iterator<Iterator>, Iterator> {
 public:
  reverse_iterator() = default;
  explicit reverse_iterator(Iterator base) : reverse_iterator::iterator_adaptor(base) {}
  template <class Other>
  reverse_iterator(const reverse_iterator<Other> &other) : reverse_iterator::iterator_adaptor(other.base()) {}
  iterator_reference_t<Iterator> dereference() const { return this->base()[-1]; }
  void advance(ptrdiff_t count) { this->base_reference() -= count; }
  ptrdiff_t distance_to(const reverse_iterator &other) const { return this->base() - other.base(); }
};
template <class Iterator>
reverse_iterator<Iterator> make_reverse_iterator(Iterator base) { return reverse_iterator<Iterator>(base); }

template <class Iterators>
class zip_iterator;
template <class... Iterators>
class zip_iterator<tuple<Iterators...>>
    : public iterator_facade<zip_iterator<tuple<Iterators...>>, tuple<iterator_value_t<Iterators>...>, detail::common_system<Iterators...>,
                             use_default, tuple<iterator_reference_t<Iterators>...>> {
 public:
  typedef tuple<Iterators...> iterator_tuple;
  zip_iterator() = default;
  zip_iterator(const iterator_tuple &iterators) : iterators_(iterators) {}
  const iterator_tuple &get_iterator_tuple() const { return iterators_; }
  tuple<iterator_reference_t<Iterators>...> dereference() const { return read_each(std::index_sequence_for<Iterators...>()); }
  void advance(ptrdiff_t count) { move_each(count, std::index_sequence_for<Iterators...>()); }
  ptrdiff_t distance_to(const zip_iterator &other) const { return thrust::get<0>(other.iterators_) - thrust::get<0>(iterators_); }

 private:
  template <size_t... Index>
  tuple<iterator_reference_t<Iterators>...> read_each(std::index_sequence<Index...>) const {
    return tuple<iterator_reference_t<Iterators>...>(*thrust::get<Index>(iterators_)...);
  }
  template <size_t... Index>
  void move_each(ptrdiff_t count, std::index_sequence<Index...>) { ((thrust::get<Index>(iterators_) += count), ...); }

  iterator_tuple iterators_;
};
template <class... Iterators>
zip_iterator(tuple<Iterators...>) -> zip_iterator<tuple<Iterators...>>;
template <class... Iterators>
zip_iterator<tuple<Iterators...>> make_zip_iterator(tuple<Iterators...> iterators) { return iterators; }
template <class... Iterators>
zip_iterator<tuple<Iterators...>> make_zip_iterator(Iterators... iterators) { return tuple<Iterators...>(iterators...); }

}  // namespace thrust
