// The tag and policies of Thrust's device system.
#pragma once
#include <thrust/detail/config.h>
#include <thrust/detail/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace system::UNCUDA_THRUST {

struct tag;
template <class Derived> struct execution_policy : thrust::execution_policy<Derived> {
    using tag_type = tag;
    operator tag() const;
};
template <> struct execution_policy<tag> : thrust::execution_policy<tag> {
    using tag_type = tag;
};
struct tag : execution_policy<tag> {};
template <class Derived> execution_policy<Derived>::operator tag() const { return {}; }

} // namespace system::UNCUDA_THRUST

namespace UNCUDA_THRUST {
using namespace system::UNCUDA_THRUST;
}
THRUST_NAMESPACE_END
