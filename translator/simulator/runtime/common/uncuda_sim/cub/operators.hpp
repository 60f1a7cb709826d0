// CUB's operators, pairs, iterators and small utilities. UNCUDA_CUB is the front's namespace for them.
#pragma once
#include <float.h>

#include <algorithm>
#include <iterator>
#include <limits>

// The real CUB brings these, and programs rely on that.
#include <array>
#include <chrono>
#include <vector>

#define CUB_MAX(a, b) (((b) > (a)) ? (b) : (a))
#define CUB_MIN(a, b) (((b) < (a)) ? (b) : (a))

namespace UNCUDA_CUB {

struct NullType {};
template <int Number> struct Int2Type {
    enum { VALUE = Number };
};
template <int Number> struct Log2 {
    enum { VALUE = Number > 1 ? 32 - __builtin_clz(Number - 1 | 1) : 0 };
};
template <int Number> struct PowerOfTwo {
    enum { VALUE = !(Number & (Number - 1)) };
};
template <class Top, class Bottom> constexpr Top DivideAndRoundUp(Top top, Bottom bottom) {
    return top / bottom + (top % bottom != 0);
}

template <class Item> struct Uninitialized {
    alignas(Item) unsigned char storage[sizeof(Item)];
    Item &Alias() { return reinterpret_cast<Item &>(storage); }
};

template <class Item> struct Traits {
    static Item Max() { return std::numeric_limits<Item>::max(); }
    static Item Lowest() { return std::numeric_limits<Item>::lowest(); }
};
template <class Narrow, class Raw, unsigned short Largest> struct NarrowTraits {
    static Narrow Max() { return Raw{Largest}; }
    static Narrow Lowest() { return Raw{0x8000 | Largest}; }
};
template <> struct Traits<__half> : NarrowTraits<__half, __half_raw, 0x7bff> {};
template <> struct Traits<UNCUDA_BFLOAT16()> : NarrowTraits<UNCUDA_BFLOAT16(), UNCUDA_BFLOAT16(_raw), 0x7f7f> {};
template <class Item> using NumericTraits = Traits<Item>;
template <class Item> using FpLimits = Traits<Item>;

template <class KeyType, class ValueType> struct KeyValuePair {
    using Key = KeyType;
    using Value = ValueType;
    Key key;
    Value value;
    KeyValuePair() = default;
    KeyValuePair(const Key &key, const Value &value) : key(key), value(value) {}
    bool operator!=(const KeyValuePair &other) const { return key != other.key || value != other.value; }
};

template <class Item> struct DoubleBuffer {
    Item *d_buffers[2];
    int selector = 0;
    DoubleBuffer(Item *current = nullptr, Item *alternate = nullptr) : d_buffers{current, alternate} {}
    Item *Current() { return d_buffers[selector]; }
    Item *Alternate() { return d_buffers[selector ^ 1]; }
};

#define UNCUDA_OPERATOR(Name, ...)                                                                \
    struct Name {                                                                                 \
        template <class Left, class Right> auto operator()(const Left &x, const Right &y) const { \
            return __VA_ARGS__;                                                                   \
        }                                                                                         \
    };
UNCUDA_OPERATOR(Sum, x + y)
UNCUDA_OPERATOR(Difference, x - y)
UNCUDA_OPERATOR(Division, x / y)
UNCUDA_OPERATOR(Equality, x == y)
UNCUDA_OPERATOR(Inequality, x != y)
UNCUDA_OPERATOR(Max, CUB_MAX(x, y))
UNCUDA_OPERATOR(Min, CUB_MIN(x, y))
UNCUDA_OPERATOR(ArgMax, y.value > x.value || (y.value == x.value && y.key < x.key) ? y : x)
UNCUDA_OPERATOR(ArgMin, y.value < x.value || (y.value == x.value && y.key < x.key) ? y : x)
#undef UNCUDA_OPERATOR
template <class To> struct CastOp {
    template <class From> To operator()(const From &value) const { return To(value); }
};

namespace detail {

template <class Iterator> using ValueOf = typename std::iterator_traits<Iterator>::value_type;
template <class Item> using Exactly = typename std::enable_if<true, Item>::type;

// Everything of an iterator but its elements, which `Derived::at` gives.
template <class Derived, class Item> struct Indexed {
    using value_type = Item;
    using reference = Item;
    using pointer = Item *;
    using difference_type = ptrdiff_t;
    using iterator_category = std::random_access_iterator_tag;
    ptrdiff_t position = 0;
    Item operator[](ptrdiff_t by) const { return static_cast<const Derived *>(this)->at(position + by); }
    Item operator*() const { return (*this)[0]; }
    Derived &operator+=(ptrdiff_t by) { return position += by, static_cast<Derived &>(*this); }
    Derived &operator-=(ptrdiff_t by) { return *this += -by; }
    Derived &operator++() { return *this += 1; }
    Derived operator++(int) { return ++*this - 1; }
    Derived operator+(ptrdiff_t by) const { return Derived(static_cast<const Derived &>(*this)) += by; }
    Derived operator-(ptrdiff_t by) const { return *this + -by; }
    ptrdiff_t operator-(const Indexed &other) const { return position - other.position; }
    bool operator==(const Indexed &other) const { return position == other.position; }
    bool operator!=(const Indexed &other) const { return position != other.position; }
};

// Combines halves, so that a sum of floats is about as accurate as a GPU's.
template <class Total, class Items, class Operator>
Total fold(Items &&items, ptrdiff_t first, ptrdiff_t end, Operator &op) {
    if (end - first == 1) return items[first];
    const ptrdiff_t middle = first + (end - first) / 2;
    return op(fold<Total>(items, first, middle, op), fold<Total>(items, middle, end, op));
}

// A key's bits as radix sort orders them. The two zeros of a float are equal.
template <class Key> uncuda_sim::Bits radix_bits(Key key, int begin, int end, bool descending) {
    constexpr uncuda_sim::Bits sign = 1ull << (8 * sizeof(Key) - 1);
    uncuda_sim::Bits bits = uncuda_sim::bit_cast<uncuda_sim::Bits>(key);
    if constexpr (!std::is_integral<Key>::value) bits = bits > sign ? ~bits : bits | sign;
    else if constexpr (std::is_signed<Key>::value) bits ^= sign;
    return end > begin ? (descending ? ~bits : bits) << (64 - end) >> (64 - end + begin) : 0;
}
template <class Key> auto radix_order(int begin, int end, bool descending) {
    return [=](Key x, Key y) { return radix_bits(x, begin, end, descending) < radix_bits(y, begin, end, descending); };
}

// With its first place, an entry sorts stably and with no memory of the host's.
template <class Key, class Value> struct Entry {
    Key key;
    Value value;
    size_t place;
};
template <class Key, class Value, class Less> void sort_entries(Entry<Key, Value> *entries, size_t count, Less &less) {
    std::sort(entries, entries + count, [&](const auto &x, const auto &y) {
        return x.place < y.place ? !less(y.key, x.key) : bool(less(x.key, y.key));
    });
}

} // namespace detail

template <class Item, class = ptrdiff_t>
struct CountingInputIterator : detail::Indexed<CountingInputIterator<Item>, Item> {
    Item first;
    CountingInputIterator(const Item &first) : first(first) {}
    Item at(ptrdiff_t index) const { return first + index; }
};
template <class Item, class = ptrdiff_t>
struct ConstantInputIterator : detail::Indexed<ConstantInputIterator<Item>, Item> {
    Item value;
    ConstantInputIterator(const Item &value) : value(value) {}
    Item at(ptrdiff_t) const { return value; }
};
template <class Item, class Operator, class Input, class = ptrdiff_t>
struct TransformInputIterator : detail::Indexed<TransformInputIterator<Item, Operator, Input>, Item> {
    Input input;
    mutable Operator op;
    TransformInputIterator(Input input, Operator op) : input(input), op(op) {}
    Item at(ptrdiff_t index) const { return op(input[index]); }
};
template <class Input, class Offset = ptrdiff_t, class Item = detail::ValueOf<Input>>
struct ArgIndexInputIterator : detail::Indexed<ArgIndexInputIterator<Input, Offset, Item>, KeyValuePair<Offset, Item>> {
    Input input;
    ArgIndexInputIterator(Input input) : input(input) {}
    KeyValuePair<Offset, Item> at(ptrdiff_t index) const { return {Offset(index), input[index]}; }
};

enum CacheLoadModifier { LOAD_DEFAULT, LOAD_CA, LOAD_CG, LOAD_CS, LOAD_CV, LOAD_LDG, LOAD_VOLATILE };
enum CacheStoreModifier { STORE_DEFAULT, STORE_WB, STORE_CG, STORE_CS, STORE_WT, STORE_VOLATILE };
template <CacheLoadModifier, class Input> detail::ValueOf<Input> ThreadLoad(Input input) {
    return uncuda_sim::poll(), *input;
}
template <CacheStoreModifier, class Output, class Item> void ThreadStore(Output output, Item value) { *output = value; }

struct CachingDeviceAllocator {
    template <class... Settings> explicit CachingDeviceAllocator(Settings...) {}
    auto DeviceAllocate(void **pointer, size_t bytes, UNCUDA_API(Stream_t) = nullptr) {
        return UNCUDA_API(Malloc)(pointer, bytes);
    }
    auto DeviceFree(void *pointer) { return UNCUDA_API(Free)(pointer); }
    auto FreeAllCached() { return UNCUDA_API(Success); }
};

inline UNCUDA_API(Error_t) Debug(UNCUDA_API(Error_t) error, const char *, int) { return error; }

} // namespace UNCUDA_CUB
