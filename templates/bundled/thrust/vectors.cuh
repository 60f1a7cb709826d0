// Thrust's vectors. Only a conversion between item types needs a kernel, so plain C++ files can use them too.
#pragma once
#include <initializer_list>

#include <uncuda/thrust/copying.hpp>

namespace thrust {
namespace detail {

template <class Value>
struct managed_allocator {
  typedef Value value_type;
  Value *allocate(size_t count) {
    void *start = nullptr;
    detail::require_success(cudaMallocManaged(&start, count * sizeof(Value)), "an allocation failed");
    return static_cast<Value *>(start);
  }
  void deallocate(Value *start, size_t) { cudaFree(start); }
};

template <class Iterator>
using if_iterator = typename iterator_traits<Iterator>::iterator_category;

template <class Item, class Allocator, bool IsOnDevice>
class vector_base {
 public:
  typedef Item value_type;
  typedef Allocator allocator_type;
  typedef size_t size_type;
  typedef ptrdiff_t difference_type;
  typedef std::conditional_t<IsOnDevice, device_ptr<Item>, Item *> pointer, iterator;
  typedef std::conditional_t<IsOnDevice, device_ptr<const Item>, const Item *> const_pointer, const_iterator;
  typedef iterator_reference_t<iterator> reference;
  typedef iterator_reference_t<const_iterator> const_reference;
  typedef thrust::reverse_iterator<iterator> reverse_iterator;
  typedef thrust::reverse_iterator<const_iterator> const_reverse_iterator;

  vector_base() = default;
  explicit vector_base(size_t count) { resize(count); }
  vector_base(size_t count, const Item &value) { resize(count, value); }
  template <class Input, class = if_iterator<Input>>
  vector_base(Input first, Input last) { assign(first, last); }
  vector_base(std::initializer_list<Item> items) { assign(items.begin(), items.end()); }
  vector_base(const vector_base &other) : allocator_(other.allocator_) { assign(other.begin(), other.end()); }
  vector_base(vector_base &&other) noexcept { swap(other); }
  template <class Other, class OtherAllocator, bool OtherIsOnDevice>
  vector_base(const vector_base<Other, OtherAllocator, OtherIsOnDevice> &other) { assign(other.begin(), other.end()); }
  template <class Other, class OtherAllocator>
  vector_base(const std::vector<Other, OtherAllocator> &other) { assign(other.begin(), other.end()); }
  ~vector_base() {
    clear();
    if (capacity_) allocator_.deallocate(typename std::allocator_traits<Allocator>::pointer(items_), capacity_);
  }

  // An assignment keeps the memory where that is large enough, as pointers into it may be held.
  vector_base &operator=(const vector_base &other) { return this == &other ? *this : assigned(other); }
  vector_base &operator=(vector_base &&other) noexcept {
    vector_base(std::move(other)).swap(*this);
    return *this;
  }
  template <class Other, class OtherAllocator, bool OtherIsOnDevice>
  vector_base &operator=(const vector_base<Other, OtherAllocator, OtherIsOnDevice> &other) { return assigned(other); }
  template <class Other, class OtherAllocator>
  vector_base &operator=(const std::vector<Other, OtherAllocator> &other) { return assigned(other); }
  vector_base &operator=(std::initializer_list<Item> items) { return assigned(items); }

  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  size_t max_size() const { return size_t(-1) / sizeof(Item); }
  bool empty() const { return size_ == 0; }
  Allocator get_allocator() const { return allocator_; }

  pointer data() { return pointer(items_); }
  const_pointer data() const { return const_pointer(items_); }
  iterator begin() { return data(); }
  iterator end() { return data() + size_; }
  const_iterator begin() const { return data(); }
  const_iterator end() const { return data() + size_; }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }
  reverse_iterator rbegin() { return reverse_iterator(end()); }
  reverse_iterator rend() { return reverse_iterator(begin()); }
  const_reverse_iterator rbegin() const { return const_reverse_iterator(end()); }
  const_reverse_iterator rend() const { return const_reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const { return rbegin(); }
  const_reverse_iterator crend() const { return rend(); }
  reference operator[](size_t index) { return data()[index]; }
  const_reference operator[](size_t index) const { return data()[index]; }
  reference front() { return data()[0]; }
  const_reference front() const { return data()[0]; }
  reference back() { return data()[size_ - 1]; }
  const_reference back() const { return data()[size_ - 1]; }

  void reserve(size_t count) {
    if (count > capacity_) move_to_room_for(count);
  }
  void shrink_to_fit() { move_to_room_for(size_); }
  void clear() { truncate(0); }
  void pop_back() { truncate(size_ - 1); }
  void push_back(Item value) { resize(size_ + 1, value); }
  void resize(size_t count, Item value = Item()) {
    if (count <= size_) return truncate(count);
    make_room(count - size_);
    if constexpr (IsOnDevice) {
      detail::copy_bytes(items_ + size_, &value, sizeof value);
      for (size_t done = 1; done < count - size_; done *= 2)
        detail::copy_bytes(items_ + size_ + done, items_ + size_, (std::min)(done, count - size_ - done) * sizeof value);
    } else {
      std::uninitialized_fill(items_ + size_, items_ + count, value);
    }
    size_ = count;
  }
  void assign(size_t count, Item value) {
    clear();
    resize(count, value);
  }
  template <class Input, class = if_iterator<Input>>
  void assign(Input first, Input last) {
    clear();
    append(first, last);
  }

  template <class Input, class = if_iterator<Input>>
  void insert(const_iterator place, Input first, Input last) {
    vector_base rest(first, last);
    rest.append(place, cend());
    truncate(place - cbegin());
    append(rest.cbegin(), rest.cend());
  }
  void insert(const_iterator place, size_t count, const Item &value) {
    const vector_base added(count, value);
    insert(place, added.begin(), added.end());
  }
  iterator insert(const_iterator place, const Item &value) {
    const ptrdiff_t index = place - cbegin();
    insert(place, size_t(1), value);
    return begin() + index;
  }
  iterator erase(const_iterator first, const_iterator last) {
    const ptrdiff_t index = first - cbegin();
    const vector_base rest(last, cend());
    truncate(index);
    append(rest.begin(), rest.end());
    return begin() + index;
  }
  iterator erase(const_iterator place) { return erase(place, place + 1); }
  void swap(vector_base &other) {
    std::swap(items_, other.items_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    std::swap(allocator_, other.allocator_);
  }

 private:
  template <class Items>
  vector_base &assigned(const Items &items) {
    assign(items.begin(), items.end());
    return *this;
  }
  template <class Input>
  void append(Input first, Input last) {
    const size_t count = std::distance(first, last);
    make_room(count);
    if constexpr (IsOnDevice || has_system<device_system_tag, Input>) thrust::copy(first, last, end());
    else std::uninitialized_copy(first, last, end());
    size_ += count;
  }
  void truncate(size_t count) {
    if constexpr (!IsOnDevice) std::destroy(items_ + count, items_ + size_);
    size_ = count;
  }
  void make_room(size_t more) {
    if (size_ + more > capacity_) move_to_room_for((std::max)(size_ + more, 2 * size_));
  }
  void move_to_room_for(size_t count) {
    vector_base moved;
    moved.allocator_ = allocator_;
    if (count) moved.items_ = thrust::raw_pointer_cast(moved.allocator_.allocate(count));
    moved.capacity_ = count;
    moved.append(cbegin(), cend());
    swap(moved);
  }

  Allocator allocator_;
  Item *items_ = nullptr;
  size_t size_ = 0, capacity_ = 0;
};

template <class Item, class Allocator, bool IsOnDevice, class Other>
bool operator==(const vector_base<Item, Allocator, IsOnDevice> &left, const Other &right) {
  const vector_base<Item, std::allocator<Item>, false> first(left), second(right.begin(), right.end());
  return std::equal(first.begin(), first.end(), second.begin(), second.end());
}
template <class Item, class Allocator, bool IsOnDevice, class Other>
bool operator!=(const vector_base<Item, Allocator, IsOnDevice> &left, const Other &right) { return !(left == right); }

}  // namespace detail

#define UNCUDA_VECTOR(name, DefaultAllocator, is_on_device)                              \
  template <class Item, class Allocator = DefaultAllocator<Item>>                        \
  class name : public detail::vector_base<Item, Allocator, is_on_device> {               \
   public:                                                                               \
    using detail::vector_base<Item, Allocator, is_on_device>::vector_base;               \
    template <class Other, class = typename Other::value_type>                           \
    name &operator=(const Other &other) {                                                \
      detail::vector_base<Item, Allocator, is_on_device>::operator=(other);              \
      return *this;                                                                      \
    }                                                                                    \
  };                                                                                     \
  template <class Item, class Allocator>                                                 \
  void swap(name<Item, Allocator> &left, name<Item, Allocator> &right) { left.swap(right); }
UNCUDA_VECTOR(host_vector, std::allocator, false)
UNCUDA_VECTOR(device_vector, device_allocator, true)
#undef UNCUDA_VECTOR

template <class Item>
using universal_vector = device_vector<Item, detail::managed_allocator<Item>>;

}  // namespace thrust
