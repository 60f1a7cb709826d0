// The pointers, memory resources and vectors of Thrust's device system.
#pragma once
#include <thrust/detail/pointer.h>
#include <thrust/detail/reference.h>
#include <thrust/mr/allocator.h>
#include <thrust/mr/memory_resource.h>

#include "algorithms.hpp"

THRUST_NAMESPACE_BEGIN
namespace detail {
template <class Item, class Allocator> class vector_base;
}
namespace system::UNCUDA_THRUST {

template <class Item> using pointer = thrust::pointer<Item, tag, thrust::tagged_reference<Item, tag>>;
template <class Item> using universal_pointer = thrust::pointer<Item, tag, std::add_lvalue_reference_t<Item>>;

template <uncuda_sim::Space Where, class Pointer> struct Resource final : mr::memory_resource<Pointer> {
    Pointer do_allocate(size_t bytes, size_t = THRUST_MR_DEFAULT_ALIGNMENT) override {
        void *address;
        if (uncuda_sim::allocate(&address, bytes, Where)) throw std::bad_alloc();
        return Pointer(address);
    }
    void do_deallocate(Pointer address, size_t, size_t = THRUST_MR_DEFAULT_ALIGNMENT) override {
        uncuda_sim::release(address.get(), Where);
    }
};
using memory_resource = Resource<uncuda_sim::Space::device, pointer<void>>;
using universal_memory_resource = Resource<uncuda_sim::Space::managed, universal_pointer<void>>;
using universal_host_pinned_memory_resource = Resource<uncuda_sim::Space::pinned, universal_pointer<void>>;

template <class Item> using allocator = mr::stateless_resource_allocator<Item, memory_resource>;
template <class Item> using universal_allocator = mr::stateless_resource_allocator<Item, universal_memory_resource>;
template <class Item, class Allocator = allocator<Item>> using vector = thrust::detail::vector_base<Item, Allocator>;
template <class Item, class Allocator = universal_allocator<Item>>
using universal_vector = thrust::detail::vector_base<Item, Allocator>;

} // namespace system::UNCUDA_THRUST
THRUST_NAMESPACE_END
