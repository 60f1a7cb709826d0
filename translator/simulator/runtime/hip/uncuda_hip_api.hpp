// The host calls that only HIP has.
#pragma once
#if UNCUDA_SANITIZE
#include "uncuda_sim/checked_libc.hpp"
#endif
#include <stdint.h>
#include <string.h>

#include "uncuda_sim/api_arrays.hpp"

#define HIP_SYMBOL(symbol) symbol
#define hipStreamDefault 0 // a flag, which programs also pass as the null stream
#define hipStreamLegacy ((hipStream_t)1)
#define hipStreamPerThread ((hipStream_t)2)

typedef void *hipDeviceptr_t;
typedef int hipDevice_t;
typedef hipUUID_t hipUUID;
constexpr unsigned hipHostMallocDefault = 0, hipHostMallocPortable = 1, hipHostMallocMapped = 2,
                   hipHostMallocWriteCombined = 4, hipHostMallocCoherent = 0x40000000,
                   hipHostMallocNonCoherent = 0x80000000;

enum hipMemLocationType { hipMemLocationTypeInvalid, hipMemLocationTypeDevice };
struct hipMemLocation {
    hipMemLocationType type;
    int id;
};

#include "uncuda_sim/api_graphs.hpp"

UNCUDA_ALLOCATOR(HostMalloc, pinned, unsigned = 0)
inline hipError_t hipHostFree(void *pointer) { return hipFreeHost(pointer); }
inline hipError_t hipInit(unsigned flags) {
    return uncuda_sim::report(flags ? uncuda_sim::invalid_value : uncuda_sim::success);
}
inline hipError_t hipDeviceGet(hipDevice_t *device, int ordinal) {
    return uncuda_sim::is_device(ordinal) ? uncuda_sim::answer(device, ordinal)
                                          : uncuda_sim::report(uncuda_sim::invalid_device);
}
inline hipError_t hipMemcpyHtoD(void *to, const void *from, size_t bytes) {
    return hipMemcpy(to, from, bytes, hipMemcpyHostToDevice);
}
inline hipError_t hipMemcpyDtoH(void *to, void *from, size_t bytes) {
    return hipMemcpy(to, from, bytes, hipMemcpyDeviceToHost);
}
inline hipError_t hipMemcpyDtoD(void *to, void *from, size_t bytes) {
    return hipMemcpy(to, from, bytes, hipMemcpyDeviceToDevice);
}
inline hipError_t hipMemsetD8(void *to, unsigned char value, size_t count) { return hipMemset(to, value, count); }
inline hipError_t hipMemsetD32(void *to, int value, size_t count) {
    return uncuda_sim::report(uncuda_sim::fill({to}, value, 4, {4 * count, 1, 1}, uncuda_sim::blocking));
}
