// Launches with attributes, and the other host calls of graphs and peers that only the CUDA front has.
#pragma once
#include "uncuda_sim/api_graphs.hpp"

enum cudaAccessProperty { cudaAccessPropertyNormal, cudaAccessPropertyStreaming, cudaAccessPropertyPersisting };
struct cudaAccessPolicyWindow {
    void *base_ptr;
    size_t num_bytes;
    float hitRatio;
    cudaAccessProperty hitProp, missProp;
};
typedef enum cudaLaunchAttributeID {
    cudaLaunchAttributeIgnore,
    cudaLaunchAttributeAccessPolicyWindow,
    cudaLaunchAttributeCooperative,
    cudaLaunchAttributeProgrammaticStreamSerialization = 6,
    cudaLaunchAttributePriority = 8
} cudaStreamAttrID;
#define cudaStreamAttributeAccessPolicyWindow cudaLaunchAttributeAccessPolicyWindow
#define cudaStreamAttributePriority cudaLaunchAttributePriority
typedef union cudaLaunchAttributeValue {
    char pad[64];
    cudaAccessPolicyWindow accessPolicyWindow;
    int cooperative, programmaticStreamSerializationAllowed, priority;
} cudaStreamAttrValue;
struct cudaLaunchAttribute {
    cudaLaunchAttributeID id;
    cudaLaunchAttributeValue val;
};
struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
    cudaLaunchAttribute *attrs;
    unsigned numAttrs;
};

inline cudaError_t cudaStreamSetAttribute(cudaStream_t, cudaStreamAttrID, const cudaStreamAttrValue *) {
    return uncuda_sim::accept_hint();
}
inline cudaError_t cudaCtxResetPersistingL2Cache() { return uncuda_sim::accept_hint(); }

template <class Function> cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *it, Function kernel, void **arguments) {
    bool cooperative = false;
    for (unsigned one = 0; one < it->numAttrs; ++one)
        cooperative |= it->attrs[one].id == cudaLaunchAttributeCooperative && it->attrs[one].val.cooperative;
    return uncuda_sim::launch_packed(kernel, it->gridDim, it->blockDim, arguments, it->dynamicSmemBytes, it->stream,
                                     cooperative);
}
template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...), Arguments &&...given) {
    auto launch = [&](Parameters... converted) {
        void *addresses[sizeof...(Parameters) + 1] = {(void *)__builtin_addressof(converted)...};
        return cudaLaunchKernelExC(config, kernel, addresses);
    };
    return launch(static_cast<Arguments &&>(given)...);
}

struct cudaGraphExecUpdateResultInfo {
    cudaGraphExecUpdateResult result;
    cudaGraphNode_t errorNode, errorFromNode;
};
inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo *info) {
    info->errorFromNode = nullptr;
    return cudaGraphExecUpdate(executable, graph, &info->errorNode, &info->result);
}

enum cudaDeviceP2PAttr {
    cudaDevP2PAttrPerformanceRank = 1,
    cudaDevP2PAttrAccessSupported,
    cudaDevP2PAttrNativeAtomicSupported,
    cudaDevP2PAttrCudaArrayAccessSupported
};
inline cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int device, int peer) {
    using namespace uncuda_sim;
    if (!is_device(device) || !is_device(peer) || device == peer) return report(invalid_device);
    return answer(value, attribute != cudaDevP2PAttrPerformanceRank);
}
