// How Thrust's device system allocates, and copies to and from the host. Included by algorithms.hpp.
#pragma once

THRUST_NAMESPACE_BEGIN
namespace system::UNCUDA_THRUST {

template <class Derived> void *malloc(UNCUDA_POLICY, size_t bytes) {
    void *pointer;
    if (uncuda_sim::allocate(&pointer, bytes, uncuda_sim::Space::device)) throw std::bad_alloc();
    return pointer;
}
UNCUDA_ALGORITHM(class Pointer) void free(UNCUDA_POLICY, Pointer pointer) {
    uncuda_sim::release((void *)thrust::raw_pointer_cast(pointer), uncuda_sim::Space::device);
}

// Single elements, for device_reference.
template <class Iterator> using ValueOf = typename thrust::iterator_value<Iterator>::type;
template <class Pointer> ValueOf<Pointer> read(Pointer pointer) {
    return uncuda_sim::on_device ? *thrust::raw_pointer_cast(pointer)
                                 : download<ValueOf<Pointer>>(thrust::raw_pointer_cast(pointer));
}
template <class Pointer> void write(Pointer pointer, const ValueOf<Pointer> &value) {
    if (uncuda_sim::on_device) *thrust::raw_pointer_cast(pointer) = value;
    else transfer(thrust::raw_pointer_cast(pointer), &value, sizeof value);
}
UNCUDA_ALGORITHM(class Pointer) ValueOf<Pointer> get_value(UNCUDA_POLICY, Pointer pointer) {
    return UNCUDA_THRUST::read(pointer);
}
UNCUDA_ALGORITHM(class To, class From) void assign_value(UNCUDA_POLICY, To to, From from) {
    UNCUDA_THRUST::write(to, UNCUDA_THRUST::read(from));
}
UNCUDA_ALGORITHM(class One, class Other) void iter_swap(UNCUDA_POLICY, One one, Other other) {
    const auto kept = UNCUDA_THRUST::read(one);
    assign_value(policy, one, other), UNCUDA_THRUST::write(other, kept);
}

// The system of a call that has iterators on both sides.
template <bool FromHost> struct Crossing : thrust::execution_policy<Crossing<FromHost>> {};
template <class One, class Other>
Crossing<true> select_system(const cpp::execution_policy<One> &, const execution_policy<Other> &) {
    return {};
}
template <class One, class Other>
Crossing<false> select_system(const execution_policy<One> &, const cpp::execution_policy<Other> &) {
    return {};
}

template <bool FromHost, class To, class From> void assign_value(Crossing<FromHost> &, To to, From from) {
    if constexpr (FromHost) *thrust::raw_pointer_cast(to) = UNCUDA_THRUST::read(from); // here the target comes first
    else UNCUDA_THRUST::write(to, *thrust::raw_pointer_cast(from));
}

template <bool FromHost, class Input, class Size, class Output>
Output copy_n(Crossing<FromHost>, Input first, Size count, Output output) {
    using Item = std::remove_cv_t<ValueOf<Input>>;
    if (count <= 0) return output;
    if constexpr (is_contiguous_iterator<Input>::value && is_contiguous_iterator<Output>::value &&
                  std::is_same<Item, ValueOf<Output>>::value) {
        transfer(uncuda_sim::typed(thrust::raw_pointer_cast(&*output)), thrust::raw_pointer_cast(&*first),
                 count * sizeof(Item));
        return output + count;
    } else {
        const std::unique_ptr<Item, void (*)(void *)> host(static_cast<Item *>(::malloc(count * sizeof(Item))), ::free);
        const DeviceArray<Item> device(count);
        tag policy;
        if constexpr (FromHost) {
            for (Size at = 0; at < count; ++at, ++first) new (host.get() + at) Item(*first);
            transfer(device.data, host.get(), count * sizeof(Item));
            serially(policy, [=, items = device.data](auto) mutable {
                for (Size at = 0; at < count; ++at) output[at] = items[at];
            });
            return output + count;
        } else {
            serially(policy, [=, items = device.data](auto) mutable {
                for (Size at = 0; at < count; ++at) new (items + at) Item(thrust::raw_reference_cast(first[at]));
            });
            transfer(uncuda_sim::typed(host.get()), device.data, count * sizeof(Item));
            for (Size at = 0; at < count; ++at, ++output) *output = host.get()[at];
            return output;
        }
    }
}
template <bool FromHost, class Input, class Output>
Output copy(Crossing<FromHost> system, Input first, Input last, Output output) {
    ptrdiff_t count = 0;
    if constexpr (std::is_convertible<typename iterator_traversal<Input>::type, random_access_traversal_tag>::value)
        count = last - first;
    else count = std::distance(first, last);
    return copy_n(system, first, count, output);
}

} // namespace system::UNCUDA_THRUST
THRUST_NAMESPACE_END
