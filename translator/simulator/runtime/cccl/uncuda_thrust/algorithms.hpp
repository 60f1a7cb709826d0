// The few algorithms from which Thrust builds all the others. They run as kernels, so streams and the sanitizer
// treat them like any other: for_each with a thread for each item, and the rest as Thrust's sequential code in one.
#pragma once
#include <thrust/detail/allocator_aware_execution_policy.h>
#include <thrust/detail/function.h>
#include <thrust/detail/raw_pointer_cast.h>
#include <thrust/detail/seq.h>
#include <thrust/pair.h>
#include <thrust/system/cpp/detail/execution_policy.h>
#include <thrust/type_traits/is_contiguous_iterator.h>

#include <memory>

#include "errors.hpp"
#include "policy.hpp"
#include "uncuda_sim/lowered.hpp"

THRUST_NAMESPACE_BEGIN
namespace system::UNCUDA_THRUST {

struct Queue {
    uncuda_sim::Stream *stream;
    bool waits;
};
template <class Derived> struct queued_policy : execution_policy<Derived> {
    Queue queue{nullptr, true};
    Derived on(uncuda_sim::Stream *stream) const {
        Derived policy = static_cast<const Derived &>(*this);
        return policy.queue.stream = stream, policy;
    }
};
template <class Derived> Queue queue_of(const execution_policy<Derived> &) { return {nullptr, true}; }
template <class Derived> Queue queue_of(const queued_policy<Derived> &policy) { return policy.queue; }

namespace detail {
struct par_t : queued_policy<par_t>, thrust::detail::allocator_aware_execution_policy<queued_policy> {
    constexpr par_t(bool waits = true) { queue.waits = waits; }
};
} // namespace detail
constexpr detail::par_t par, par_nosync(false);

inline void require(int status) {
    if (status) throw system_error(status, UNCUDA_API(_category)());
}

template <class Derived, class Work>
void launch(execution_policy<Derived> &policy, size_t blocks, int threads, const Work &work) {
    const Queue queue = queue_of(thrust::detail::derived_cast(policy));
    uncuda_sim::Launch launch(blocks, threads, 0, queue.stream);
    uncuda_sim::run_kernel("of Thrust", threads, work);
    require(launch.status);
    if (queue.waits) require(uncuda_sim::synchronize(queue.stream));
}

// A copy whose direction the pointers tell.
inline void transfer(void *to, const void *from, size_t bytes) {
    uncuda_sim::note_scratch_copy();
    require(UNCUDA_API(Memcpy)(to, from, bytes, UNCUDA_API(MemcpyDefault)));
}

template <class Item> struct DeviceArray {
    Item *data;
    explicit DeviceArray(size_t count) {
        require(uncuda_sim::allocate((void **)&data, count * sizeof(Item), uncuda_sim::Space::device));
    }
    DeviceArray(const DeviceArray &) = delete;
    ~DeviceArray() { uncuda_sim::release(data, uncuda_sim::Space::device); }
};

template <class Item> Item download(const Item *from) {
    alignas(Item) char bytes[sizeof(Item)];
    transfer(bytes, from, sizeof bytes);
    return *reinterpret_cast<Item *>(bytes);
}

template <class Derived, class Work> auto serially(execution_policy<Derived> &policy, Work work) {
    using Result = decltype(work(thrust::detail::seq_t()));
    if (uncuda_sim::on_device) return work(thrust::detail::seq_t());
    if constexpr (std::is_void<Result>::value) launch(policy, 1, 1, [=]() mutable { work(thrust::detail::seq_t()); });
    else {
        DeviceArray<Result> result(1);
        launch(policy, 1, 1, [=, place = result.data]() mutable { new (place) Result(work(thrust::detail::seq_t())); });
        return download(result.data);
    }
}

#define UNCUDA_ALGORITHM(...) template <class Derived, __VA_ARGS__>
#define UNCUDA_POLICY execution_policy<Derived> &policy

UNCUDA_ALGORITHM(class Input, class Size, class Function)
Input for_each_n(UNCUDA_POLICY, Input first, Size count, Function function) {
    constexpr int threads = 256;
    thrust::detail::wrapped_function<Function, void> call(function);
    if (uncuda_sim::on_device)
        for (Size at = 0; at < count; ++at) call(first[at]);
    else if (count > 0)
        launch(policy, (count - 1) / threads + 1, threads, [=]() mutable {
            const ptrdiff_t at = ptrdiff_t(uncuda_sim::blockIdx.x) * threads + uncuda_sim::threadIdx.x;
            if (at < count) call(first[at]);
        });
    return first + count;
}
UNCUDA_ALGORITHM(class Input, class Function)
Input for_each(UNCUDA_POLICY, Input first, Input last, Function function) {
    return for_each_n(policy, first, last - first, function);
}

// Combines halves, so that a sum of floats is about as accurate as a GPU's.
template <class Total, class Input, class Operator> Total fold(Input first, ptrdiff_t count, Operator &op) {
    if (count == 1) return Total(thrust::raw_reference_cast(*first));
    return op(fold<Total>(first, count / 2, op), fold<Total>(first + count / 2, count - count / 2, op));
}
UNCUDA_ALGORITHM(class Input, class Total, class Operator)
Total reduce(UNCUDA_POLICY, Input first, Input last, Total initial, Operator op) {
    if (first == last) return initial;
    return serially(policy, [=](auto) mutable -> Total { return op(initial, fold<Total>(first, last - first, op)); });
}

UNCUDA_ALGORITHM(class Input, class Output, class Operator)
Output inclusive_scan(UNCUDA_POLICY, Input first, Input last, Output output, Operator op) {
    serially(policy, [=](auto seq) { inclusive_scan(seq, first, last, output, op); });
    return output + (last - first);
}
UNCUDA_ALGORITHM(class Input, class Output, class Total, class Operator)
Output exclusive_scan(UNCUDA_POLICY, Input first, Input last, Output output, Total initial, Operator op) {
    serially(policy, [=](auto seq) { exclusive_scan(seq, first, last, output, initial, op); });
    return output + (last - first);
}

// Hides thrust::less from the sequential sort, whose radix sort needs more stack than a thread has.
template <class Less> using Hidden = thrust::detail::wrapped_function<Less, bool>;
UNCUDA_ALGORITHM(class Keys, class Less) void stable_sort(UNCUDA_POLICY, Keys first, Keys last, Less less) {
    serially(policy, [=](auto seq) { stable_sort(seq, first, last, Hidden<Less>(less)); });
}
UNCUDA_ALGORITHM(class Keys, class Values, class Less)
void stable_sort_by_key(UNCUDA_POLICY, Keys first, Keys last, Values values, Less less) {
    serially(policy, [=](auto seq) { stable_sort_by_key(seq, first, last, values, Hidden<Less>(less)); });
}

#define UNCUDA_MERGING(name)                                                                                       \
    UNCUDA_ALGORITHM(class Left, class Right, class Output, class Less)                                            \
    Output name(UNCUDA_POLICY, Left left, Left left_end, Right right, Right right_end, Output output, Less less) { \
        return output + serially(policy, [=](auto seq) {                                                           \
                   return name(seq, left, left_end, right, right_end, output, less) - output;                      \
               });                                                                                                 \
    }
UNCUDA_MERGING(merge)
UNCUDA_MERGING(set_union)
UNCUDA_MERGING(set_intersection)
UNCUDA_MERGING(set_difference)
UNCUDA_MERGING(set_symmetric_difference)

// Thrust's generic forms of these read the element before the first, which the sanitizer would report.
UNCUDA_ALGORITHM(class Input, class Output, class Equal)
Output unique_copy(UNCUDA_POLICY, Input first, Input last, Output output, Equal equal) {
    return output + serially(policy, [=](auto seq) { return unique_copy(seq, first, last, output, equal) - output; });
}
UNCUDA_ALGORITHM(class Input, class Equal) auto unique_count(UNCUDA_POLICY, Input first, Input last, Equal equal) {
    return serially(policy, [=](auto seq) { return unique_count(seq, first, last, equal); });
}
UNCUDA_ALGORITHM(class Keys, class Values, class NewKeys, class NewValues, class Equal)
thrust::pair<NewKeys, NewValues> unique_by_key_copy(UNCUDA_POLICY, Keys first, Keys last, Values values, NewKeys keys,
                                                    NewValues kept, Equal equal) {
    const auto count = serially(
        policy, [=](auto seq) { return unique_by_key_copy(seq, first, last, values, keys, kept, equal).first - keys; });
    return {keys + count, kept + count};
}

} // namespace system::UNCUDA_THRUST
THRUST_NAMESPACE_END

#include "transfers.hpp"
