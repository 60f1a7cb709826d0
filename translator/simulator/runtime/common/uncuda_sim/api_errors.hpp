// Status codes and the last error.
#pragma once
#include "lowered.hpp"
#include "qualifiers.hpp"

#define UNCUDA_STATUSES(ROW)                                                                    \
    ROW(Success, 0, "no error")                                                                 \
    ROW(ErrorInvalidValue, 1, "invalid argument")                                               \
    ROW(ErrorMemoryAllocation, 2, "out of memory")                                              \
    ROW(ErrorInitializationError, 3, "initialization error")                                    \
    ROW(ErrorInvalidConfiguration, 9, "invalid configuration argument")                         \
    ROW(ErrorInvalidPitchValue, 12, "invalid pitch argument")                                   \
    ROW(ErrorInvalidSymbol, 13, "invalid device symbol")                                        \
    ROW(ErrorInvalidDevicePointer, 17, "invalid device pointer")                                \
    ROW(ErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")                   \
    ROW(ErrorInsufficientDriver, 35, "driver version is insufficient")                          \
    ROW(ErrorMissingConfiguration, 52, "missing launch configuration")                          \
    ROW(ErrorInvalidDeviceFunction, 98, "invalid device function")                              \
    ROW(ErrorNoDevice, 100, "no device is detected")                                            \
    ROW(ErrorInvalidDevice, 101, "invalid device ordinal")                                      \
    ROW(ErrorUnsupportedLimit, 215, "unsupported limit")                                        \
    ROW(ErrorPeerAccessUnsupported, 217, "peer access is not supported")                        \
    ROW(ErrorInvalidResourceHandle, 400, "invalid resource handle")                             \
    ROW(ErrorIllegalState, 401, "illegal state")                                                \
    ROW(ErrorNotReady, 600, "device not ready")                                                 \
    ROW(ErrorIllegalAddress, 700, "an illegal memory access was encountered")                   \
    ROW(ErrorLaunchOutOfResources, 701, "too many resources requested for launch")              \
    ROW(ErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled")                   \
    ROW(ErrorPeerAccessNotEnabled, 705, "peer access has not been enabled")                     \
    ROW(ErrorSetOnActiveProcess, 708, "device is already active")                               \
    ROW(ErrorAssert, 710, "device-side assert triggered")                                       \
    ROW(ErrorHostMemoryAlreadyRegistered, 712, "host memory is already registered")             \
    ROW(ErrorHostMemoryNotRegistered, 713, "host memory is not registered")                     \
    ROW(ErrorLaunchFailure, 719, "unspecified launch failure")                                  \
    ROW(ErrorCooperativeLaunchTooLarge, 720, "too many blocks in cooperative launch")           \
    ROW(ErrorNotSupported, 801, "operation not supported")                                      \
    ROW(ErrorStreamCaptureUnsupported, 900, "operation not permitted when stream is capturing") \
    ROW(ErrorStreamCaptureInvalidated, 901, "operation failed due to a previous error during capture") \
    ROW(ErrorStreamCaptureMerge, 902, "operation would merge separate captures")                \
    ROW(ErrorStreamCaptureUnmatched, 903, "capture was not ended in its own stream")            \
    ROW(ErrorStreamCaptureUnjoined, 904, "capturing stream has unjoined work")                  \
    ROW(ErrorStreamCaptureIsolation, 905, "dependency created on uncaptured work")              \
    ROW(ErrorStreamCaptureImplicit, 906, "the legacy stream would wait for a capture")          \
    ROW(ErrorCapturedEvent, 907, "the event was last recorded in a capture")                    \
    ROW(ErrorGraphExecUpdateFailure, 910, "the graph update was not performed")                 \
    ROW(ErrorUnknown, 999, "unknown error")

#define UNCUDA_ENUMERATOR(name, number, text) UNCUDA_API(name) = number,
#if UNCUDA_AMD
enum hipError_t {
    UNCUDA_STATUSES(UNCUDA_ENUMERATOR) hipErrorOutOfMemory = 2,
    hipErrorNotInitialized = 3,
    hipErrorDeinitialized = 4,
    hipErrorInvalidHandle = 400,
    hipErrorNotFound = 500,
    hipErrorLaunchTimeOut = 702,
    hipErrorInvalidChannelDescriptor = 911,
    hipErrorInvalidTexture = 912
};
#else
enum cudaError {
    UNCUDA_STATUSES(UNCUDA_ENUMERATOR) cudaErrorCudartUnloading = 4,
    cudaErrorInvalidTexture = 18,
    cudaErrorInvalidChannelDescriptor = 20,
    cudaErrorSymbolNotFound = 500,
    cudaErrorLaunchTimeout = 702
};
typedef cudaError cudaError_t;
#endif

// Declares an API call, whose body ends in `return uncuda_sim::report(status)`.
#define UNCUDA_CALL(name) inline UNCUDA_API(Error_t) UNCUDA_API(name)

namespace uncuda_sim {
inline UNCUDA_API(Error_t) report(Status status) { return UNCUDA_API(Error_t)(record(status)); }

template <class Target, class Value> UNCUDA_API(Error_t) answer(Target *target, Value value) {
    if (target) *target = value;
    return report(target ? success : invalid_value);
}

struct StatusText {
    int number;
    const char *name, *text;
};
inline StatusText describe(int status) {
#define UNCUDA_STATUS_TEXT(name, number, text) {number, UNCUDA_PREFIX #name, text},
    static const StatusText known[] = {
#if UNCUDA_AMD
        {2, "hipErrorOutOfMemory", "out of memory"},
        {400, "hipErrorInvalidHandle", "invalid resource handle"},
#endif
        UNCUDA_STATUSES(UNCUDA_STATUS_TEXT)
    };
    for (const StatusText &row : known)
        if (row.number == status) return row;
    return {status, "unrecognized error code", "unrecognized error code"};
}
} // namespace uncuda_sim

UNCUDA_CALL(GetLastError)() { return UNCUDA_API(Error_t)(uncuda_sim::last_error(true)); }
UNCUDA_CALL(PeekAtLastError)() { return UNCUDA_API(Error_t)(uncuda_sim::last_error(false)); }
inline const char *UNCUDA_API(GetErrorName)(UNCUDA_API(Error_t) status) { return uncuda_sim::describe(status).name; }
inline const char *UNCUDA_API(GetErrorString)(UNCUDA_API(Error_t) status) { return uncuda_sim::describe(status).text; }
