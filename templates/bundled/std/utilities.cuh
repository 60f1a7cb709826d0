// cuda::std is the standard library, but for the types and functions that a device cannot take from there.
#pragma once
#include <algorithm>
#include <climits>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <limits>

#include <uncuda/std/functional.hpp>
#include <uncuda/std/tuple.hpp>

namespace cuda {

using uncuda::functional::maximum, uncuda::functional::minimum;

template <class Dividend, class Divisor>
__host__ __device__ constexpr auto ceil_div(Dividend dividend, Divisor divisor) { return dividend / divisor + (dividend % divisor != 0); }

namespace std {

using namespace ::std;
using uncuda::tuples::pair, uncuda::tuples::make_pair, uncuda::tuples::tuple, uncuda::tuples::make_tuple;
using uncuda::tuples::get, uncuda::tuples::tie, uncuda::tuples::apply;
using uncuda::functional::plus, uncuda::functional::minus, uncuda::functional::multiplies, uncuda::functional::divides;
using uncuda::functional::modulus, uncuda::functional::negate, uncuda::functional::bit_not, uncuda::functional::not_fn;
using uncuda::functional::bit_and, uncuda::functional::bit_or, uncuda::functional::bit_xor;
using uncuda::functional::equal_to, uncuda::functional::not_equal_to, uncuda::functional::less, uncuda::functional::greater;
using uncuda::functional::less_equal, uncuda::functional::greater_equal;
using uncuda::functional::logical_and, uncuda::functional::logical_or, uncuda::functional::logical_not;
typedef uncuda::functional::identity<> identity;

template <class Value>
__host__ __device__ constexpr void swap(Value &left, Value &right) {
  Value kept = static_cast<Value &&>(left);
  left = static_cast<Value &&>(right);
  right = static_cast<Value &&>(kept);
}
template <class Value, class Other = Value>
__host__ __device__ constexpr Value exchange(Value &place, Other &&value) {
  Value before = static_cast<Value &&>(place);
  place = static_cast<Other &&>(value);
  return before;
}
template <class Result, class Value>
__host__ __device__ Result bit_cast(const Value &value) {
  static_assert(sizeof(Result) == sizeof(Value), "bit_cast keeps the size");
  Result result;
  __builtin_memcpy((void *)&result, (const void *)&value, sizeof value);
  return result;
}

// What an array and a span have alike.
#define UNCUDA_SEQUENCE(qualifier, Item)                                                               \
  __host__ __device__ constexpr Item *data() qualifier { return items; }                               \
  __host__ __device__ constexpr Item *begin() qualifier { return items; }                              \
  __host__ __device__ constexpr Item *end() qualifier { return items + size(); }                       \
  __host__ __device__ constexpr Item &front() qualifier { return items[0]; }                           \
  __host__ __device__ constexpr Item &back() qualifier { return items[size() - 1]; }                   \
  __host__ __device__ constexpr Item &operator[](size_t index) qualifier { return items[index]; }

template <class Value, size_t Count>
struct array {
  typedef Value value_type, *iterator;
  typedef size_t size_type;
  Value items[Count];

  UNCUDA_SEQUENCE(, Value)
  UNCUDA_SEQUENCE(const, const Value)
  __host__ __device__ constexpr size_t size() const { return Count; }
  __host__ __device__ constexpr bool empty() const { return false; }
  __host__ __device__ constexpr void fill(const Value &value) {
    for (size_t index = 0; index < Count; ++index) items[index] = value;
  }
  __host__ __device__ constexpr bool operator==(const array &other) const {
    for (size_t index = 0; index < Count; ++index)
      if (!(items[index] == other.items[index])) return false;
    return true;
  }
  __host__ __device__ constexpr bool operator!=(const array &other) const { return !(*this == other); }
};
template <class First, class... Others>
array(First, Others...) -> array<First, 1 + sizeof...(Others)>;
template <size_t Index, class Value, size_t Count>
__host__ __device__ constexpr Value &get(array<Value, Count> &items) { return items[Index]; }
template <size_t Index, class Value, size_t Count>
__host__ __device__ constexpr const Value &get(const array<Value, Count> &items) { return items[Index]; }

constexpr size_t dynamic_extent = size_t(-1);

template <class Value, size_t = dynamic_extent>
class span {
 public:
  typedef Value element_type, *iterator;
  typedef remove_cv_t<Value> value_type;
  typedef size_t size_type;

  __host__ __device__ constexpr span() : items(nullptr), count_(0) {}
  __host__ __device__ constexpr span(Value *start, size_t count) : items(start), count_(count) {}
  template <class End, class = enable_if_t<is_pointer_v<End>>>
  __host__ __device__ constexpr span(Value *start, End end) : items(start), count_(end - start) {}
  template <size_t Count>
  __host__ __device__ constexpr span(Value (&whole)[Count]) : items(whole), count_(Count) {}
  template <class Items, class = enable_if_t<is_convertible_v<decltype(declval<Items &>().data()), Value *>>>
  __host__ __device__ constexpr span(Items &&whole) : items(whole.data()), count_(whole.size()) {}

  UNCUDA_SEQUENCE(const, Value)
  __host__ __device__ constexpr size_t size() const { return count_; }
  __host__ __device__ constexpr size_t size_bytes() const { return count_ * sizeof(Value); }
  __host__ __device__ constexpr bool empty() const { return count_ == 0; }
  __host__ __device__ constexpr span<Value> first(size_t count) const { return span<Value>(items, count); }
  __host__ __device__ constexpr span<Value> last(size_t count) const { return span<Value>(end() - count, count); }
  __host__ __device__ constexpr span<Value> subspan(size_t offset, size_t count = dynamic_extent) const {
    return span<Value>(items + offset, count == dynamic_extent ? count_ - offset : count);
  }

 private:
  Value *items;
  size_t count_;
};
template <class Value>
span(Value *, size_t) -> span<Value>;
#undef UNCUDA_SEQUENCE

}  // namespace std
}  // namespace cuda
