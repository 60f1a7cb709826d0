// What thrust::seq allocates in a kernel is device memory.
#pragma once
#include <thrust/detail/raw_pointer_cast.h>
#include <thrust/system/detail/sequential/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace system::detail::sequential {
template <class Derived> void *malloc(execution_policy<Derived> &, size_t bytes) {
    return uncuda_sim::device_malloc(bytes);
}
template <class Derived, class Pointer> void free(execution_policy<Derived> &, Pointer pointer) {
    uncuda_sim::device_free(thrust::raw_pointer_cast(pointer));
}
} // namespace system::detail::sequential
THRUST_NAMESPACE_END
