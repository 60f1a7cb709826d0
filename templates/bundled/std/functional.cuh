// The function objects of Thrust and libcu++. With no template argument, each takes any types.
#pragma once
#include <type_traits>

namespace uncuda {
namespace functional {

#define UNCUDA_BINARY(name, Result, expression)                                                                        \
  template <class Value = void>                                                                                        \
  struct name {                                                                                                        \
    typedef Value first_argument_type, second_argument_type;                                                           \
    typedef Result result_type;                                                                                        \
    __host__ __device__ constexpr Result operator()(const Value &left, const Value &right) const { return expression; } \
  };                                                                                                                   \
  template <>                                                                                                          \
  struct name<void> {                                                                                                  \
    template <class Left, class Right>                                                                                 \
    __host__ __device__ constexpr auto operator()(const Left &left, const Right &right) const { return expression; }   \
  };
UNCUDA_BINARY(plus, Value, left + right)
UNCUDA_BINARY(minus, Value, left - right)
UNCUDA_BINARY(multiplies, Value, left * right)
UNCUDA_BINARY(divides, Value, left / right)
UNCUDA_BINARY(modulus, Value, left % right)
UNCUDA_BINARY(bit_and, Value, left & right)
UNCUDA_BINARY(bit_or, Value, left | right)
UNCUDA_BINARY(bit_xor, Value, left ^ right)
UNCUDA_BINARY(equal_to, bool, left == right)
UNCUDA_BINARY(not_equal_to, bool, left != right)
UNCUDA_BINARY(less, bool, left < right)
UNCUDA_BINARY(greater, bool, left > right)
UNCUDA_BINARY(less_equal, bool, left <= right)
UNCUDA_BINARY(greater_equal, bool, left >= right)
UNCUDA_BINARY(logical_and, bool, left && right)
UNCUDA_BINARY(logical_or, bool, left || right)
UNCUDA_BINARY(maximum, Value, left < right ? right : left)
UNCUDA_BINARY(minimum, Value, left < right ? left : right)
#undef UNCUDA_BINARY

#define UNCUDA_UNARY(name, Result, expression)                                                       \
  template <class Value = void>                                                                      \
  struct name {                                                                                      \
    typedef Value argument_type;                                                                     \
    typedef Result result_type;                                                                      \
    __host__ __device__ constexpr Result operator()(const Value &value) const { return expression; } \
  };                                                                                                 \
  template <>                                                                                        \
  struct name<void> {                                                                                \
    template <class Value>                                                                           \
    __host__ __device__ constexpr auto operator()(const Value &value) const { return expression; }   \
  };
UNCUDA_UNARY(negate, Value, -value)
UNCUDA_UNARY(square, Value, value * value)
UNCUDA_UNARY(bit_not, Value, ~value)
UNCUDA_UNARY(logical_not, bool, !value)
UNCUDA_UNARY(identity, Value, value)
#undef UNCUDA_UNARY

template <class Predicate>
struct negated {
  mutable Predicate predicate;
  template <class... Values>
  __host__ __device__ constexpr bool operator()(const Values &...values) const { return !predicate(values...); }
};
template <class Predicate>
__host__ __device__ constexpr negated<Predicate> not_fn(Predicate predicate) { return negated<Predicate>{predicate}; }

}  // namespace functional
}  // namespace uncuda
