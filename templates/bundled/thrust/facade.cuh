// The traits of iterators, and the two bases that supply an iterator's operators.
#pragma once
#include <uncuda/thrust/pointers.hpp>

namespace thrust {

struct use_default {};
struct incrementable_traversal_tag {};
struct single_pass_traversal_tag : incrementable_traversal_tag {};
struct forward_traversal_tag : single_pass_traversal_tag {};
struct bidirectional_traversal_tag : forward_traversal_tag {};
struct random_access_traversal_tag : bidirectional_traversal_tag {};

using std::iterator_traits;
template <class Iterator> struct iterator_value { typedef typename iterator_traits<Iterator>::value_type type; };
template <class Iterator> struct iterator_reference { typedef typename iterator_traits<Iterator>::reference type; };
template <class Iterator> struct iterator_difference { typedef typename iterator_traits<Iterator>::difference_type type; };
template <class Iterator> using iterator_value_t = typename iterator_value<Iterator>::type;
template <class Iterator> using iterator_reference_t = typename iterator_reference<Iterator>::type;
template <class Iterator> using iterator_difference_t = typename iterator_difference<Iterator>::type;

namespace detail {
template <class Given, class Default>
using or_default = std::conditional_t<std::is_same_v<Given, use_default>, Default, Given>;

// What is no iterator belongs to any system.
template <class Value, class = void>
struct plain_system { typedef any_system_tag type; };
template <class Value>
struct plain_system<Value, std::void_t<typename iterator_traits<Value>::iterator_category>> { typedef host_system_tag type; };
}  // namespace detail

template <class Iterator, class = void>
struct iterator_system : detail::plain_system<Iterator> {};
template <class Iterator>
struct iterator_system<Iterator, std::void_t<typename Iterator::system>> { typedef typename Iterator::system type; };

namespace detail {
template <class System, class... Iterators>
constexpr bool has_system = (std::is_same_v<typename iterator_system<Iterators>::type, System> || ...);
template <class... Iterators>
using common_system = std::conditional_t<has_system<device_system_tag, Iterators...>, device_system_tag,
                                         std::conditional_t<has_system<host_system_tag, Iterators...>, host_system_tag, any_system_tag>>;
// Where an algorithm with no policy runs.
template <class... Arguments>
using policy_for = policy<!std::is_same_v<common_system<Arguments...>, host_system_tag>>;
}  // namespace detail

class iterator_core_access {
 public:
  template <class Iterator>
  static typename Iterator::reference read(const Iterator &place) { return place.dereference(); }
  template <class Iterator>
  static void move_by(Iterator &place, ptrdiff_t count) { place.advance(count); }
  template <class From, class To>
  static ptrdiff_t between(const From &from, const To &to) { return from.distance_to(to); }
};

// `Derived` has dereference(), advance(count) and distance_to(other).
template <class Derived, class Value, class System, class Traversal, class Reference, class Difference = ptrdiff_t>
class iterator_facade {
 public:
  typedef std::remove_const_t<Value> value_type;
  typedef Reference reference;
  typedef void pointer;
  typedef Difference difference_type;
  typedef std::random_access_iterator_tag iterator_category;
  typedef System system;

  reference operator*() const { return iterator_core_access::read(derived()); }
  reference operator[](ptrdiff_t index) const { return *(derived() + index); }
  Derived &operator+=(ptrdiff_t count) {
    iterator_core_access::move_by(static_cast<Derived &>(*this), count);
    return static_cast<Derived &>(*this);
  }
  Derived &operator-=(ptrdiff_t count) { return *this += -count; }
  Derived &operator++() { return *this += 1; }
  Derived &operator--() { return *this += -1; }
  Derived operator++(int) { return (*this += 1) - 1; }
  Derived operator--(int) { return (*this += -1) + 1; }
  Derived operator+(ptrdiff_t count) const {
    Derived moved = derived();
    iterator_core_access::move_by(moved, count);
    return moved;
  }
  Derived operator-(ptrdiff_t count) const { return *this + -count; }
  friend Derived operator+(ptrdiff_t count, const iterator_facade &start) { return start + count; }
  Difference operator-(const iterator_facade &other) const { return Difference(iterator_core_access::between(other.derived(), derived())); }
  bool operator==(const iterator_facade &other) const { return *this - other == 0; }
  bool operator!=(const iterator_facade &other) const { return *this - other != 0; }
  bool operator<(const iterator_facade &other) const { return *this - other < 0; }
  bool operator>(const iterator_facade &other) const { return *this - other > 0; }
  bool operator<=(const iterator_facade &other) const { return *this - other <= 0; }
  bool operator>=(const iterator_facade &other) const { return *this - other >= 0; }

 protected:
  const Derived &derived() const { return static_cast<const Derived &>(*this); }
};

// Moves as `Base` does, unless `Derived` says otherwise.
template <class Derived, class Base, class Value = use_default, class System = use_default, class Traversal = use_default,
          class Reference = use_default, class Difference = use_default>
class iterator_adaptor
    : public iterator_facade<Derived, detail::or_default<Value, iterator_value_t<Base>>,
                             detail::or_default<System, typename iterator_system<Base>::type>, Traversal,
                             detail::or_default<Reference, iterator_reference_t<Base>>, detail::or_default<Difference, ptrdiff_t>> {
 public:
  typedef Base base_type;
  iterator_adaptor() = default;
  explicit iterator_adaptor(const Base &given) : base_(given) {}
  const Base &base() const { return base_; }

 protected:
  Base &base_reference() { return base_; }
  const Base &base_reference() const { return base_; }

 private:
  friend class iterator_core_access;
  iterator_reference_t<Base> dereference() const { return *base_; }
  void advance(ptrdiff_t count) { base_ += count; }
  ptrdiff_t distance_to(const iterator_adaptor &other) const { return other.base_ - base_; }

  Base base_;
};

using std::advance, std::distance, std::next, std::prev;

}  // namespace thrust
