// CUDA's host API, as far as the simulator has it.
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define __VECTOR_TYPES_H__
#define __VECTOR_FUNCTIONS_H__
#define __HOST_DEFINES_H__
#define __DEVICE_TYPES_H__
#define __TEXTURE_TYPES_H__
#define __SURFACE_TYPES_H__
#define __CHANNEL_DESCRIPTOR_H__
#define __DRIVER_FUNCTIONS_H__
#define CUDART_VERSION UNCUDA_CUDA_VERSION
#define __CUDART_API_VERSION CUDART_VERSION

#if UNCUDA_SANITIZE
#include "uncuda_sim/checked_libc.hpp"
#endif
#include <limits.h>
#include <stdlib.h>

#include "uncuda_sim/api_arrays.hpp"

#define cudaStreamDefault 0 // a flag, which programs also pass as the null stream
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

enum cudaSharedCarveout {
    cudaSharedmemCarveoutDefault = -1,
    cudaSharedmemCarveoutMaxL1,
    cudaSharedmemCarveoutMaxShared = 100
};

enum cudaMemLocationType {
    cudaMemLocationTypeInvalid,
    cudaMemLocationTypeNone = 0,
    cudaMemLocationTypeDevice,
    cudaMemLocationTypeHost,
    cudaMemLocationTypeHostNuma,
    cudaMemLocationTypeHostNumaCurrent
};
struct cudaMemLocation {
    cudaMemLocationType type;
    int id;
};

#include "uncuda_launch_attributes.hpp"

// CUDA 12 gave the forms with a location a suffix, and CUDA 13 gave them the plain names.
#define UNCUDA_LOCATED_HINTS(suffix)                                                                            \
    inline cudaError_t cudaMemAdvise##suffix(const void *, size_t, cudaMemoryAdvise, cudaMemLocation) {         \
        return uncuda_sim::accept_hint();                                                                       \
    }                                                                                                           \
    inline cudaError_t cudaMemPrefetchAsync##suffix(const void *, size_t, cudaMemLocation, unsigned,            \
                                                    cudaStream_t = nullptr) {                                   \
        return uncuda_sim::accept_hint();                                                                       \
    }
UNCUDA_LOCATED_HINTS()
UNCUDA_LOCATED_HINTS(_v2)

constexpr unsigned cudaDeviceBlockingSync = cudaDeviceScheduleBlockingSync;

inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
inline cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
    return cudaEventCreateWithFlags(event, flags);
}
inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *result, cudaGraph_t graph, unsigned long long flags = 0) {
    return cudaGraphInstantiateWithFlags(result, graph, flags);
}
#endif
