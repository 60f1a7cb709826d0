// Indices for iterators that can only step, such as std::list's, since the algorithms all go by index.
#pragma once
#include <iterator>
#include <memory>

#include <uncuda/thrust/facade.hpp>

namespace thrust {
namespace detail {

template <class Value, class = void>
constexpr bool only_steps = false;
template <class Iterator>
constexpr bool only_steps<Iterator, std::void_t<typename Iterator::iterator_category>> =
    std::is_same_v<typename Iterator::iterator_category, std::forward_iterator_tag> ||
    std::is_same_v<typename Iterator::iterator_category, std::bidirectional_iterator_tag>;

// Copies share the place that was last visited, so that going through the indices in order takes one step for each.
template <class Iterator>
class indexed : public iterator_facade<indexed<Iterator>, typename Iterator::value_type, host_system_tag, void, typename Iterator::reference> {
 public:
  explicit indexed(Iterator origin) : cursor_(new cursor{origin, origin, 0}) {}

  Iterator base() const {
    constexpr bool goes_back = std::is_same_v<typename Iterator::iterator_category, std::bidirectional_iterator_tag>;
    if (!goes_back && index_ < cursor_->index) cursor_->at = cursor_->origin, cursor_->index = 0;
    std::advance(cursor_->at, index_ - cursor_->index);
    cursor_->index = index_;
    return cursor_->at;
  }

  typename Iterator::reference dereference() const { return *base(); }
  void advance(ptrdiff_t by) { index_ += by; }
  bool operator==(const indexed &other) const { return cursor_ == other.cursor_ ? index_ == other.index_ : base() == other.base(); }
  bool operator!=(const indexed &other) const { return !(*this == other); }
  // The other one's origin must not come before this one's.
  ptrdiff_t distance_to(const indexed &other) const {
    return (cursor_ == other.cursor_ ? 0 : std::distance(cursor_->origin, other.cursor_->origin)) + other.index_ - index_;
  }

 private:
  struct cursor {
    Iterator origin, at;
    ptrdiff_t index;
  };
  std::shared_ptr<cursor> cursor_;
  ptrdiff_t index_ = 0;
};

template <class Value>
auto with_indices(const Value &value) {
  if constexpr (only_steps<Value>) return indexed<Value>(value);
  else return value;
}

template <class Value>
Value without_indices(const Value &value) { return value; }
template <class Iterator>
Iterator without_indices(const indexed<Iterator> &position) { return position.base(); }
template <class First, class Second>
auto without_indices(const pair<First, Second> &both) {
  return thrust::make_pair(detail::without_indices(both.first), detail::without_indices(both.second));
}

template <class Algorithm, class... Arguments>
auto run_with_indices(Algorithm algorithm, const Arguments &...arguments) {
  if constexpr (std::is_void_v<decltype(algorithm(detail::with_indices(arguments)...))>) algorithm(detail::with_indices(arguments)...);
  else return detail::without_indices(algorithm(detail::with_indices(arguments)...));
}

}  // namespace detail
}  // namespace thrust
