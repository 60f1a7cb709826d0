// The tag and policies of Thrust's device system, and its errors.
#pragma once
#include <thrust/detail/config.h>
#include <thrust/detail/execution_policy.h>
#include <thrust/system/system_error.h>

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

struct Category : error_category {
    const char *name() const override { return UNCUDA_PREFIX; }
    std::string message(int error) const override { return UNCUDA_API(GetErrorString)(UNCUDA_API(Error_t)(error)); }
};

} // namespace system::UNCUDA_THRUST

namespace UNCUDA_THRUST {
using namespace system::UNCUDA_THRUST;
}
inline const error_category &UNCUDA_API(_category)() {
    static const system::UNCUDA_THRUST::Category category;
    return category;
}
THRUST_NAMESPACE_END
