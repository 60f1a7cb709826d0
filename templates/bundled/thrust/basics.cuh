// Thrust's tuples, function objects and placeholders.
#pragma once
#include <uncuda/std/functional.hpp>
#include <uncuda/std/tuple.hpp>

#define THRUST_VERSION 200302
#define THRUST_MAJOR_VERSION 2
#define THRUST_MINOR_VERSION 3
#define THRUST_SUBMINOR_VERSION 2

namespace thrust {

using uncuda::tuples::pair, uncuda::tuples::make_pair, uncuda::tuples::tuple, uncuda::tuples::make_tuple;
using uncuda::tuples::get, uncuda::tuples::tie, std::tuple_size, std::tuple_element;
using uncuda::functional::plus, uncuda::functional::minus, uncuda::functional::multiplies, uncuda::functional::divides;
using uncuda::functional::modulus, uncuda::functional::negate, uncuda::functional::square, uncuda::functional::identity;
using uncuda::functional::bit_and, uncuda::functional::bit_or, uncuda::functional::bit_xor, uncuda::functional::not_fn;
using uncuda::functional::equal_to, uncuda::functional::not_equal_to, uncuda::functional::less, uncuda::functional::greater;
using uncuda::functional::less_equal, uncuda::functional::greater_equal, uncuda::functional::maximum, uncuda::functional::minimum;
using uncuda::functional::logical_and, uncuda::functional::logical_or, uncuda::functional::logical_not;

template <class Argument, class Result>
struct unary_function {
  typedef Argument argument_type;
  typedef Result result_type;
};
template <class First, class Second, class Result>
struct binary_function {
  typedef First first_argument_type;
  typedef Second second_argument_type;
  typedef Result result_type;
};
template <class First = void, class Second = void>
struct project1st {
  template <class Left, class Right>
  constexpr Left operator()(const Left &left, const Right &) const { return left; }
};
template <class First = void, class Second = void>
struct project2nd {
  template <class Left, class Right>
  constexpr Right operator()(const Left &, const Right &right) const { return right; }
};
template <class Predicate>
constexpr auto not1(Predicate predicate) { return thrust::not_fn(predicate); }
template <class Predicate>
constexpr auto not2(Predicate predicate) { return thrust::not_fn(predicate); }

template <class Value, class Less = less<Value>>
constexpr Value (min)(const Value &left, const Value &right, Less is_less = Less()) { return is_less(right, left) ? right : left; }
template <class Value, class Less = less<Value>>
constexpr Value (max)(const Value &left, const Value &right, Less is_less = Less()) { return is_less(left, right) ? right : left; }
template <class Left, class Right>
void swap(Left &left, Right &right) {
  Left kept = static_cast<Left &&>(left);
  left = static_cast<Right &&>(right);
  right = static_cast<Left &&>(kept);
}

template <class Function>
struct zip_function {
  mutable Function function;
  zip_function(Function given) : function(given) {}
  template <class Tuple>
  decltype(auto) operator()(Tuple &&items) const { return uncuda::tuples::apply(function, items); }
};
template <class Function>
zip_function<Function> make_zip_function(Function function) { return zip_function<Function>(function); }

namespace detail {

// A function of an algorithm's arguments, such as `2 * _1 + _2`.
template <class Term>
struct actor {
  Term term;
  template <class... Values>
  constexpr auto operator()(Values &&...values) const { return term(values...); }
};
template <size_t Index>
struct argument_term {
  template <class First, class... Others>
  constexpr auto &operator()(First &first, Others &...others) const {
    if constexpr (Index == 0) return first;
    else return argument_term<Index - 1>()(others...);
  }
};
template <class Value>
struct constant_term {
  Value value;
  template <class... Values>
  constexpr Value operator()(Values &...) const { return value; }
};
template <class Operation, class Operand>
struct unary_term {
  Operand operand;
  template <class... Values>
  constexpr auto operator()(Values &...values) const { return Operation()(operand(values...)); }
};
template <class Operation, class Left, class Right>
struct binary_term {
  Left left;
  Right right;
  template <class... Values>
  constexpr auto operator()(Values &...values) const { return Operation()(left(values...), right(values...)); }
};

template <class Term>
constexpr Term term_of(const actor<Term> &given) { return given.term; }
template <class Value>
constexpr constant_term<Value> term_of(const Value &given) { return {given}; }
template <class Operation, class Left, class Right>
constexpr actor<binary_term<Operation, Left, Right>> combined(Left left, Right right) { return {{left, right}}; }

template <class Value> constexpr bool is_actor = false;
template <class Term> constexpr bool is_actor<actor<Term>> = true;

#define UNCUDA_OPERATOR(symbol, name)                                                                    \
  struct name##_operation {                                                                              \
    template <class Left, class Right>                                                                   \
    constexpr auto operator()(Left &&left, Right &&right) const { return left symbol right; }            \
  };                                                                                                     \
  template <class Left, class Right, std::enable_if_t<is_actor<Left> || is_actor<Right>, int> = 0>       \
  constexpr auto operator symbol(const Left &left, const Right &right) {                                 \
    return detail::combined<name##_operation>(detail::term_of(left), detail::term_of(right));            \
  }
UNCUDA_OPERATOR(+, sum) UNCUDA_OPERATOR(-, difference) UNCUDA_OPERATOR(*, product) UNCUDA_OPERATOR(/, quotient)
UNCUDA_OPERATOR(%, remainder) UNCUDA_OPERATOR(&, bit_and) UNCUDA_OPERATOR(|, bit_or) UNCUDA_OPERATOR(^, bit_xor)
UNCUDA_OPERATOR(<<, left_shift) UNCUDA_OPERATOR(>>, right_shift) UNCUDA_OPERATOR(&&, both) UNCUDA_OPERATOR(||, either)
UNCUDA_OPERATOR(==, equal) UNCUDA_OPERATOR(!=, unequal) UNCUDA_OPERATOR(<, below) UNCUDA_OPERATOR(>, above)
UNCUDA_OPERATOR(<=, at_most) UNCUDA_OPERATOR(>=, at_least) UNCUDA_OPERATOR(+=, add) UNCUDA_OPERATOR(-=, subtract)
UNCUDA_OPERATOR(*=, multiply) UNCUDA_OPERATOR(/=, divide)
#undef UNCUDA_OPERATOR

template <class Term>
constexpr actor<unary_term<negate<>, Term>> operator-(const actor<Term> &given) { return {{given.term}}; }
template <class Term>
constexpr actor<unary_term<logical_not<>, Term>> operator!(const actor<Term> &given) { return {{given.term}}; }

}  // namespace detail

namespace placeholders {
constexpr detail::actor<detail::argument_term<0>> _1{};
constexpr detail::actor<detail::argument_term<1>> _2{};
constexpr detail::actor<detail::argument_term<2>> _3{};
}  // namespace placeholders

}  // namespace thrust
