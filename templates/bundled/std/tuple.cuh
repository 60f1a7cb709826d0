// The pair and tuple of Thrust and libcu++. They are plain structs, so that the host and any device lay them out alike.
#pragma once
#include <stddef.h>

#include <type_traits>
#include <utility>

namespace uncuda {
namespace tuples {

template <class First, class Second>
struct pair {
  typedef First first_type;
  typedef Second second_type;
  First first;
  Second second;

  __host__ __device__ constexpr pair() : first(), second() {}
  __host__ __device__ constexpr pair(const First &one, const Second &other) : first(one), second(other) {}
  template <class Left, class Right>
  __host__ __device__ constexpr pair(const pair<Left, Right> &other) : first(other.first), second(other.second) {}
  template <class Left, class Right>
  __host__ __device__ constexpr pair(const std::pair<Left, Right> &other) : first(other.first), second(other.second) {}
};

// One item of a tuple. An assignment writes through a reference.
template <class Item>
struct cell {
  Item item;
  __host__ __device__ constexpr cell() : item() {}
  template <class Given>
  __host__ __device__ constexpr cell(const Given &given, int) : item(given) {}
  __host__ __device__ constexpr Item &open() { return item; }
  __host__ __device__ constexpr const Item &open() const { return item; }
};
template <class Item>
struct cell<Item &> {
  Item *address;
  __host__ __device__ constexpr cell(Item &given, int) : address(&given) {}
  cell(const cell &) = default;
  __host__ __device__ constexpr void operator=(const cell &other) { *address = *other.address; }
  __host__ __device__ constexpr Item &open() const { return *address; }
};

template <class... Items>
struct tuple {};

template <size_t Index, class Tuple>
__host__ __device__ constexpr decltype(auto) item_of(Tuple &items) {
  if constexpr (Index == 0) return items.head.open();
  else return tuples::item_of<Index - 1>(items.tail);
}
template <size_t Index, class... Items>
__host__ __device__ constexpr decltype(auto) get(tuple<Items...> &items) { return tuples::item_of<Index>(items); }
template <size_t Index, class... Items>
__host__ __device__ constexpr decltype(auto) get(const tuple<Items...> &items) { return tuples::item_of<Index>(items); }
template <size_t Index, class... Items>
__host__ __device__ constexpr std::tuple_element_t<Index, tuple<Items...>> &&get(tuple<Items...> &&items) {
  return static_cast<std::tuple_element_t<Index, tuple<Items...>> &&>(tuples::item_of<Index>(items));
}
template <size_t Index, class First, class Second>
__host__ __device__ constexpr auto &get(pair<First, Second> &both) {
  if constexpr (Index == 0) return both.first;
  else return both.second;
}
template <size_t Index, class First, class Second>
__host__ __device__ constexpr auto &get(const pair<First, Second> &both) {
  return std::as_const(tuples::get<Index>(const_cast<pair<First, Second> &>(both)));
}

template <class Head>
struct tuple<Head> {
  cell<Head> head;

  tuple() = default;
  __host__ __device__ constexpr tuple(const Head &first) : head(first, 0) {}
  template <class Other>
  __host__ __device__ constexpr tuple(const tuple<Other> &other) : head(other.head.open(), 0) {}
  template <class Other>
  __host__ __device__ constexpr tuple &operator=(const tuple<Other> &other) {
    head.open() = other.head.open();
    return *this;
  }
  template <size_t Index>
  __host__ __device__ constexpr decltype(auto) get() { return tuples::item_of<Index>(*this); }
  template <size_t Index>
  __host__ __device__ constexpr decltype(auto) get() const { return tuples::item_of<Index>(*this); }
};

template <class Head, class... Tail>
struct tuple<Head, Tail...> {
  cell<Head> head;
  tuple<Tail...> tail;

  tuple() = default;
  __host__ __device__ constexpr tuple(const Head &first, const Tail &...others) : head(first, 0), tail(others...) {}
  template <class... Others, std::enable_if_t<sizeof...(Others) == 1 + sizeof...(Tail), int> = 0>
  __host__ __device__ constexpr tuple(const tuple<Others...> &other) : head(other.head.open(), 0), tail(other.tail) {}
  template <class First, class Second>
  __host__ __device__ constexpr tuple(const pair<First, Second> &both) : head(both.first, 0), tail(both.second) {}
  template <class... Others>
  __host__ __device__ constexpr tuple &operator=(const tuple<Others...> &other) {
    head.open() = other.head.open();
    tail = other.tail;
    return *this;
  }
  template <class First, class Second>
  __host__ __device__ constexpr tuple &operator=(const pair<First, Second> &both) {
    head.open() = both.first;
    tail.head.open() = both.second;
    return *this;
  }
  template <size_t Index>
  __host__ __device__ constexpr decltype(auto) get() { return tuples::item_of<Index>(*this); }
  template <size_t Index>
  __host__ __device__ constexpr decltype(auto) get() const { return tuples::item_of<Index>(*this); }
};

template <class... Items>
tuple(Items...) -> tuple<Items...>;

template <class First, class Second>
__host__ __device__ constexpr pair<First, Second> make_pair(First first, Second second) { return pair<First, Second>(first, second); }
template <class... Items>
__host__ __device__ constexpr tuple<Items...> make_tuple(Items... items) { return tuple<Items...>(items...); }
template <class... Items>
__host__ __device__ constexpr tuple<Items &...> tie(Items &...items) { return tuple<Items &...>(items...); }

template <class Function, class Tuple, size_t... Index>
__host__ __device__ constexpr decltype(auto) call_with_items(Function &function, Tuple &items, std::index_sequence<Index...>) {
  return function(tuples::item_of<Index>(items)...);
}
template <class Function, class Tuple>
__host__ __device__ constexpr decltype(auto) apply(Function &&function, Tuple &&items) {
  return tuples::call_with_items(function, items, std::make_index_sequence<std::tuple_size<std::decay_t<Tuple>>::value>());
}

template <class... Left, class... Right>
__host__ __device__ constexpr bool operator==(const tuple<Left...> &left, const tuple<Right...> &right) {
  if constexpr (sizeof...(Left) == 1) return left.head.open() == right.head.open();
  else return left.head.open() == right.head.open() && left.tail == right.tail;
}
template <class... Left, class... Right>
__host__ __device__ constexpr bool operator<(const tuple<Left...> &left, const tuple<Right...> &right) {
  if constexpr (sizeof...(Left) == 1) return left.head.open() < right.head.open();
  else return left.head.open() < right.head.open() || (!(right.head.open() < left.head.open()) && left.tail < right.tail);
}
template <class... Items>
__host__ __device__ constexpr bool operator==(const pair<Items...> &left, const pair<Items...> &right) {
  return left.first == right.first && left.second == right.second;
}
template <class... Items>
__host__ __device__ constexpr bool operator<(const pair<Items...> &left, const pair<Items...> &right) {
  return left.first < right.first || (!(right.first < left.first) && left.second < right.second);
}

template <class Value> constexpr bool is_ordered = false;
template <class... Items> constexpr bool is_ordered<tuple<Items...>> = true;
template <class First, class Second> constexpr bool is_ordered<pair<First, Second>> = true;
template <class Left, class Right>
using comparison = std::enable_if_t<is_ordered<Left> && is_ordered<Right>, bool>;

template <class Left, class Right>
__host__ __device__ constexpr comparison<Left, Right> operator!=(const Left &left, const Right &right) { return !(left == right); }
template <class Left, class Right>
__host__ __device__ constexpr comparison<Left, Right> operator>(const Left &left, const Right &right) { return right < left; }
template <class Left, class Right>
__host__ __device__ constexpr comparison<Left, Right> operator<=(const Left &left, const Right &right) { return !(right < left); }
template <class Left, class Right>
__host__ __device__ constexpr comparison<Left, Right> operator>=(const Left &left, const Right &right) { return !(left < right); }

}  // namespace tuples
}  // namespace uncuda

namespace std {
template <class... Items>
struct tuple_size<uncuda::tuples::tuple<Items...>> : integral_constant<size_t, sizeof...(Items)> {};
template <size_t Index, class Head, class... Tail>
struct tuple_element<Index, uncuda::tuples::tuple<Head, Tail...>> : tuple_element<Index - 1, uncuda::tuples::tuple<Tail...>> {};
template <class Head, class... Tail>
struct tuple_element<0, uncuda::tuples::tuple<Head, Tail...>> { typedef Head type; };
}  // namespace std
