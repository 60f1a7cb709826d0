// The errors of Thrust's device system. Thrust's header for them needs the system's tag, so they stand apart from it.
#pragma once
#include <thrust/system/system_error.h>

THRUST_NAMESPACE_BEGIN
namespace system::UNCUDA_THRUST {

struct Category : error_category {
    const char *name() const override { return UNCUDA_PREFIX; }
    std::string message(int error) const override { return UNCUDA_API(GetErrorString)(UNCUDA_API(Error_t)(error)); }
};

} // namespace system::UNCUDA_THRUST

inline const error_category &UNCUDA_API(_category)() {
    static const system::UNCUDA_THRUST::Category category;
    return category;
}
THRUST_NAMESPACE_END
