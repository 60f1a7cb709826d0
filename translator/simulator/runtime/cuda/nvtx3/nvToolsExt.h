// NVTX as it is with no profiler attached: every call does nothing.
#pragma once
#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE uint16_t(sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;
enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
};
enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT
};
struct nvtxEventAttributes_t {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    union {
        const char *ascii;
        const wchar_t *unicode;
        nvtxStringHandle_t registered;
    } message;
};

#define UNCUDA_NVTX_EVENTS(Domain, suffix, ...)                                                   \
    inline void nvtx##Domain##Mark##suffix(__VA_ARGS__) {}                                        \
    inline int nvtx##Domain##RangePush##suffix(__VA_ARGS__) { return NVTX_NO_PUSH_POP_TRACKING; } \
    inline nvtxRangeId_t nvtx##Domain##RangeStart##suffix(__VA_ARGS__) { return 0; }
#define UNCUDA_NVTX_NAMES(suffix, Text)                                          \
    UNCUDA_NVTX_EVENTS(, suffix, Text)                                           \
    inline void nvtxNameCategory##suffix(uint32_t, Text) {}                      \
    inline void nvtxNameOsThread##suffix(uint32_t, Text) {}                      \
    inline void nvtxNameCudaDevice##suffix(int, Text) {}                         \
    inline void nvtxNameCudaStream##suffix(struct CUstream_st *, Text) {}        \
    inline void nvtxNameCudaEvent##suffix(struct CUevent_st *, Text) {}          \
    inline nvtxDomainHandle_t nvtxDomainCreate##suffix(Text) { return nullptr; } \
    inline nvtxStringHandle_t nvtxDomainRegisterString##suffix(nvtxDomainHandle_t, Text) { return nullptr; }
UNCUDA_NVTX_NAMES(, const char *)
UNCUDA_NVTX_NAMES(A, const char *)
UNCUDA_NVTX_NAMES(W, const wchar_t *)
UNCUDA_NVTX_EVENTS(, Ex, const nvtxEventAttributes_t *)
UNCUDA_NVTX_EVENTS(Domain, Ex, nvtxDomainHandle_t, const nvtxEventAttributes_t *)
inline int nvtxRangePop() { return NVTX_NO_PUSH_POP_TRACKING; }
inline int nvtxDomainRangePop(nvtxDomainHandle_t) { return NVTX_NO_PUSH_POP_TRACKING; }
inline void nvtxRangeEnd(nvtxRangeId_t) {}
inline void nvtxDomainRangeEnd(nvtxDomainHandle_t, nvtxRangeId_t) {}
inline void nvtxDomainDestroy(nvtxDomainHandle_t) {}
