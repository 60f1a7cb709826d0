// Pointers and references to device memory, which the host may follow too, at the cost of a copy.
#pragma once
#include <iosfwd>
#include <iterator>

#include <uncuda/thrust/basics.hpp>
#include <uncuda/thrust/systems.hpp>

namespace thrust {

template <class Value>
class device_ptr;

template <class Value>
class device_reference {
 public:
  typedef std::remove_cv_t<Value> value_type;
  typedef device_ptr<Value> pointer;

  explicit device_reference(const pointer &target) : address_(target.get()) {}
  device_reference(const device_reference &) = default;
  template <class Other, class = std::enable_if_t<std::is_same_v<const Other, Value>>>
  device_reference(const device_reference<Other> &other) : address_((&other).get()) {}

  operator value_type() const {
#ifdef __CUDA_ARCH__
    return *address_;
#else
    alignas(Value) char bytes[sizeof(Value)];
    detail::copy_bytes(bytes, address_, sizeof(Value));
    return *reinterpret_cast<value_type *>(bytes);
#endif
  }
  const device_reference &operator=(const value_type &value) const {
#ifdef __CUDA_ARCH__
    *address_ = value;
#else
    detail::copy_bytes(address_, &value, sizeof(Value));
#endif
    return *this;
  }
  const device_reference &operator=(const device_reference &other) const { return *this = other.read(); }
  template <class Other>
  const device_reference &operator=(const device_reference<Other> &other) const { return *this = value_type(other.read()); }

  pointer operator&() const { return pointer(address_); }
  value_type read() const { return operator value_type(); }

#define UNCUDA_UPDATE(symbol)                                               \
  template <class Operand>                                                  \
  const device_reference &operator symbol(const Operand &operand) const {   \
    value_type value = read();                                              \
    value symbol operand;                                                   \
    return *this = value;                                                   \
  }
  UNCUDA_UPDATE(+=) UNCUDA_UPDATE(-=) UNCUDA_UPDATE(*=) UNCUDA_UPDATE(/=) UNCUDA_UPDATE(%=)
  UNCUDA_UPDATE(&=) UNCUDA_UPDATE(|=) UNCUDA_UPDATE(^=) UNCUDA_UPDATE(<<=) UNCUDA_UPDATE(>>=)
#undef UNCUDA_UPDATE
  const device_reference &operator++() const { return *this += 1; }
  const device_reference &operator--() const { return *this -= 1; }
  value_type operator++(int) const {
    const value_type before = read();
    *this += 1;
    return before;
  }
  value_type operator--(int) const {
    const value_type before = read();
    *this -= 1;
    return before;
  }

 private:
  Value *address_;
};

template <class Value>
void swap(device_reference<Value> left, device_reference<Value> right) {
  const Value kept = left.read();
  left = right;
  right = kept;
}

template <class Character, class Traits, class Value>
std::basic_ostream<Character, Traits> &operator<<(std::basic_ostream<Character, Traits> &stream, const device_reference<Value> &item) {
  return stream << item.read();
}

template <class Value>
class device_ptr {
 public:
  typedef Value element_type;
  typedef std::remove_cv_t<Value> value_type;
  typedef ptrdiff_t difference_type;
  typedef device_reference<Value> reference;
  typedef device_ptr pointer;
  typedef Value *raw_pointer;
  typedef std::random_access_iterator_tag iterator_category;
  typedef device_system_tag system;

  device_ptr() : address_(nullptr) {}
  device_ptr(std::nullptr_t) : address_(nullptr) {}
  template <class Other>
  explicit device_ptr(Other *address) : address_(static_cast<Value *>(address)) {}
  template <class Other, class = std::enable_if_t<std::is_convertible_v<Other *, Value *>>>
  device_ptr(const device_ptr<Other> &other) : address_(other.get()) {}

  Value *get() const { return address_; }
  device_ptr base() const { return *this; }
  Value *operator->() const { return address_; }
  explicit operator bool() const { return address_ != nullptr; }
  reference operator*() const { return reference(*this); }
  reference operator[](ptrdiff_t index) const { return reference(*this + index); }

  device_ptr operator+(ptrdiff_t count) const { return device_ptr(address_ + count); }
  device_ptr operator-(ptrdiff_t count) const { return device_ptr(address_ - count); }
  device_ptr &operator+=(ptrdiff_t count) { return *this = *this + count; }
  device_ptr &operator-=(ptrdiff_t count) { return *this = *this - count; }
  device_ptr &operator++() { return *this += 1; }
  device_ptr &operator--() { return *this -= 1; }
  device_ptr operator++(int) { return (*this += 1) - 1; }
  device_ptr operator--(int) { return (*this -= 1) + 1; }
  friend device_ptr operator+(ptrdiff_t count, device_ptr start) { return start + count; }
  friend ptrdiff_t operator-(device_ptr left, device_ptr right) { return left.address_ - right.address_; }
  friend bool operator==(device_ptr left, device_ptr right) { return left.address_ == right.address_; }
  friend bool operator!=(device_ptr left, device_ptr right) { return left.address_ != right.address_; }
  friend bool operator<(device_ptr left, device_ptr right) { return left.address_ < right.address_; }
  friend bool operator>(device_ptr left, device_ptr right) { return left.address_ > right.address_; }
  friend bool operator<=(device_ptr left, device_ptr right) { return left.address_ <= right.address_; }
  friend bool operator>=(device_ptr left, device_ptr right) { return left.address_ >= right.address_; }

 private:
  Value *address_;
};

template <class Value>
device_ptr<Value> device_pointer_cast(Value *address) { return device_ptr<Value>(address); }
template <class Value>
device_ptr<Value> device_pointer_cast(device_ptr<Value> address) { return address; }
template <class Value>
Value *raw_pointer_cast(device_ptr<Value> address) { return address.get(); }
template <class Value>
Value *raw_pointer_cast(Value *address) { return address; }
template <class Value>
Value &raw_reference_cast(device_reference<Value> item) { return *(&item).get(); }
template <class Value>
Value &raw_reference_cast(Value &item) { return item; }

inline device_ptr<void> device_malloc(size_t bytes) {
  void *start = nullptr;
  if (bytes) detail::require_success(cudaMalloc(&start, bytes), "an allocation failed");
  return device_ptr<void>(start);
}
template <class Value>
device_ptr<Value> device_malloc(size_t count) { return device_ptr<Value>(thrust::device_malloc(count * sizeof(Value)).get()); }
inline void device_free(device_ptr<void> start) { cudaFree(start.get()); }

template <class Value>
struct device_allocator {
  typedef Value value_type;
  typedef device_ptr<Value> pointer;
  pointer allocate(size_t count) { return thrust::device_malloc<Value>(count); }
  void deallocate(pointer start, size_t) { thrust::device_free(start); }
};
template <class Value>
using device_malloc_allocator = device_allocator<Value>;

}  // namespace thrust
