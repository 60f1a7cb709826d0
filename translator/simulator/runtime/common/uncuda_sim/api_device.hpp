// Devices and their properties. Both fronts report the same sizes, so that a grid sized from them is the same.
#pragma once
#include "api_errors.hpp"

#if UNCUDA_AMD
#define UNCUDA_PROPERTIES hipDeviceProp_t
#define UNCUDA_ATTRIBUTE_TYPE hipDeviceAttribute_t
#define UNCUDA_ATTRIBUTE(cuda, hip) hipDeviceAttribute##hip
#define UNCUDA_LIMIT_TYPE hipLimit_t
#define UNCUDA_CACHE_TYPE hipFuncCache_t
#else
#define UNCUDA_PROPERTIES cudaDeviceProp
#define UNCUDA_ATTRIBUTE_TYPE cudaDeviceAttr
#define UNCUDA_ATTRIBUTE(cuda, hip) cudaDevAttr##cuda
#define UNCUDA_LIMIT_TYPE cudaLimit
#define UNCUDA_CACHE_TYPE cudaFuncCache
#endif

struct UNCUDA_API(UUID_t) {
    char bytes[16];
};

struct UNCUDA_PROPERTIES {
    char name[256];
    UNCUDA_API(UUID_t) uuid;
    size_t totalGlobalMem, sharedMemPerBlock, memPitch, totalConstMem, textureAlignment, texturePitchAlignment,
        surfaceAlignment, sharedMemPerMultiprocessor, sharedMemPerBlockOptin, reservedSharedMemPerBlock;
    int regsPerBlock, warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], clockRate, major, minor,
        deviceOverlap, multiProcessorCount, kernelExecTimeoutEnabled, integrated, canMapHostMemory, computeMode,
        maxTexture1D, maxTexture1DLinear, maxTexture2D[2], maxTexture2DLinear[3], maxTexture3D[3],
        maxTexture1DLayered[2], maxTexture2DLayered[3], concurrentKernels, ECCEnabled, pciBusID, pciDeviceID,
        pciDomainID, tccDriver, asyncEngineCount, unifiedAddressing, memoryClockRate, memoryBusWidth, l2CacheSize,
        persistingL2CacheMaxSize, accessPolicyMaxWindowSize, maxThreadsPerMultiProcessor,
        streamPrioritiesSupported, globalL1CacheSupported,
        localL1CacheSupported, regsPerMultiprocessor, managedMemory, isMultiGpuBoard, multiGpuBoardGroupID,
        hostNativeAtomicSupported, pageableMemoryAccess, concurrentManagedAccess, computePreemptionSupported,
        canUseHostPointerForRegisteredMem, cooperativeLaunch, cooperativeMultiDeviceLaunch,
        directManagedMemAccessFromHost, maxBlocksPerMultiProcessor, hostRegisterSupported, memoryPoolsSupported;
#if UNCUDA_AMD
    char gcnArchName[256];
    size_t maxSharedMemoryPerMultiProcessor;
    int clockInstructionRate;
#endif
};

#if UNCUDA_AMD
#define UNCUDA_ATTRIBUTES_OF_CUDA(ROW)
#else
#define UNCUDA_ATTRIBUTES_OF_CUDA(ROW) \
    ROW(MaxPersistingL2CacheSize, , persistingL2CacheMaxSize) \
    ROW(MaxAccessPolicyWindowSize, , accessPolicyMaxWindowSize) \
    ROW(MaxTexture1DLayeredWidth, , maxTexture1DLayered[0]) \
    ROW(MaxTexture1DLayeredLayers, , maxTexture1DLayered[1]) \
    ROW(MaxTexture2DLayeredWidth, , maxTexture2DLayered[0]) \
    ROW(MaxTexture2DLayeredHeight, , maxTexture2DLayered[1]) \
    ROW(MaxTexture2DLayeredLayers, , maxTexture2DLayered[2])
#endif

// CUDA's name, HIP's name, and the property that both report.
#define UNCUDA_ATTRIBUTES(ROW)                                                                          \
    ROW(MaxThreadsPerBlock, MaxThreadsPerBlock, maxThreadsPerBlock)                                     \
    ROW(MaxBlockDimX, MaxBlockDimX, maxThreadsDim[0])                                                   \
    ROW(MaxBlockDimY, MaxBlockDimY, maxThreadsDim[1])                                                   \
    ROW(MaxBlockDimZ, MaxBlockDimZ, maxThreadsDim[2])                                                   \
    ROW(MaxGridDimX, MaxGridDimX, maxGridSize[0])                                                       \
    ROW(MaxGridDimY, MaxGridDimY, maxGridSize[1])                                                       \
    ROW(MaxGridDimZ, MaxGridDimZ, maxGridSize[2])                                                       \
    ROW(MaxSharedMemoryPerBlock, MaxSharedMemoryPerBlock, sharedMemPerBlock)                            \
    ROW(MaxSharedMemoryPerBlockOptin, SharedMemPerBlockOptin, sharedMemPerBlockOptin)                   \
    ROW(MaxSharedMemoryPerMultiprocessor, MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor) \
    ROW(TotalConstantMemory, TotalConstantMemory, totalConstMem)                                        \
    ROW(WarpSize, WarpSize, warpSize)                                                                   \
    ROW(MaxPitch, MaxPitch, memPitch)                                                                   \
    ROW(MaxRegistersPerBlock, MaxRegistersPerBlock, regsPerBlock)                                       \
    ROW(MaxRegistersPerMultiprocessor, MaxRegistersPerMultiprocessor, regsPerMultiprocessor)            \
    ROW(ClockRate, ClockRate, clockRate)                                                                \
    ROW(TextureAlignment, TextureAlignment, textureAlignment)                                           \
    ROW(TexturePitchAlignment, TexturePitchAlignment, texturePitchAlignment)                            \
    ROW(MaxTexture1DWidth, MaxTexture1DWidth, maxTexture1D)                                             \
    ROW(MaxTexture2DWidth, MaxTexture2DWidth, maxTexture2D[0])                                          \
    ROW(MaxTexture2DHeight, MaxTexture2DHeight, maxTexture2D[1])                                        \
    ROW(GpuOverlap, DeviceOverlap, deviceOverlap)                                                       \
    ROW(MultiProcessorCount, MultiprocessorCount, multiProcessorCount)                                  \
    ROW(KernelExecTimeout, KernelExecTimeout, kernelExecTimeoutEnabled)                                 \
    ROW(Integrated, Integrated, integrated)                                                             \
    ROW(CanMapHostMemory, CanMapHostMemory, canMapHostMemory)                                           \
    ROW(ComputeMode, ComputeMode, computeMode)                                                          \
    ROW(ConcurrentKernels, ConcurrentKernels, concurrentKernels)                                        \
    ROW(EccEnabled, EccEnabled, ECCEnabled)                                                             \
    ROW(PciBusId, PciBusId, pciBusID)                                                                   \
    ROW(PciDeviceId, PciDeviceId, pciDeviceID)                                                          \
    ROW(PciDomainId, PciDomainID, pciDomainID)                                                          \
    ROW(MemoryClockRate, MemoryClockRate, memoryClockRate)                                              \
    ROW(GlobalMemoryBusWidth, MemoryBusWidth, memoryBusWidth)                                           \
    ROW(L2CacheSize, L2CacheSize, l2CacheSize)                                                          \
    ROW(MaxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor)          \
    ROW(MaxBlocksPerMultiprocessor, MaxBlocksPerMultiProcessor, maxBlocksPerMultiProcessor)             \
    ROW(AsyncEngineCount, AsyncEngineCount, asyncEngineCount)                                           \
    ROW(UnifiedAddressing, UnifiedAddressing, unifiedAddressing)                                        \
    ROW(ComputeCapabilityMajor, ComputeCapabilityMajor, major)                                          \
    ROW(ComputeCapabilityMinor, ComputeCapabilityMinor, minor)                                          \
    ROW(StreamPrioritiesSupported, StreamPrioritiesSupported, streamPrioritiesSupported)                \
    ROW(ManagedMemory, ManagedMemory, managedMemory)                                                    \
    ROW(IsMultiGpuBoard, IsMultiGpuBoard, isMultiGpuBoard)                                              \
    ROW(PageableMemoryAccess, PageableMemoryAccess, pageableMemoryAccess)                               \
    ROW(ConcurrentManagedAccess, ConcurrentManagedAccess, concurrentManagedAccess)                      \
    ROW(CooperativeLaunch, CooperativeLaunch, cooperativeLaunch)                                        \
    ROW(HostRegisterSupported, HostRegisterSupported, hostRegisterSupported)                            \
    ROW(HostNativeAtomicSupported, HostNativeAtomicSupported, hostNativeAtomicSupported)                \
    ROW(ComputePreemptionSupported, ComputePreemptionSupported, computePreemptionSupported)             \
    ROW(CanUseHostPointerForRegisteredMem, CanUseHostPointerForRegisteredMem, canUseHostPointerForRegisteredMem) \
    ROW(TccDriver, TccDriver, tccDriver)                                                                \
    ROW(CooperativeMultiDeviceLaunch, CooperativeMultiDeviceLaunch, cooperativeMultiDeviceLaunch)       \
    ROW(SurfaceAlignment, SurfaceAlignment, surfaceAlignment)                                           \
    ROW(DirectManagedMemAccessFromHost, DirectManagedMemAccessFromHost, directManagedMemAccessFromHost) \
    ROW(MaxTexture3DWidth, MaxTexture3DWidth, maxTexture3D[0])                                          \
    ROW(MaxTexture3DHeight, MaxTexture3DHeight, maxTexture3D[1])                                        \
    ROW(MaxTexture3DDepth, MaxTexture3DDepth, maxTexture3D[2])                                          \
    UNCUDA_ATTRIBUTES_OF_CUDA(ROW)                                                                      \
    ROW(MemoryPoolsSupported, MemoryPoolsSupported, memoryPoolsSupported)

#define UNCUDA_ATTRIBUTE_NAME(cuda, hip, property) UNCUDA_ATTRIBUTE(cuda, hip),
enum UNCUDA_ATTRIBUTE_TYPE { UNCUDA_ATTRIBUTES(UNCUDA_ATTRIBUTE_NAME) };

enum UNCUDA_API(ComputeMode) {
    UNCUDA_API(ComputeModeDefault),
    UNCUDA_API(ComputeModeExclusive),
    UNCUDA_API(ComputeModeProhibited),
    UNCUDA_API(ComputeModeExclusiveProcess)
};
enum UNCUDA_LIMIT_TYPE {
    UNCUDA_API(LimitStackSize),
    UNCUDA_API(LimitPrintfFifoSize),
    UNCUDA_API(LimitMallocHeapSize),
#if !UNCUDA_AMD
    cudaLimitMaxL2FetchGranularity = 5,
    cudaLimitPersistingL2CacheSize
#endif
};
enum UNCUDA_CACHE_TYPE {
    UNCUDA_API(FuncCachePreferNone),
    UNCUDA_API(FuncCachePreferShared),
    UNCUDA_API(FuncCachePreferL1),
    UNCUDA_API(FuncCachePreferEqual)
};
enum UNCUDA_API(SharedMemConfig) {
    UNCUDA_API(SharedMemBankSizeDefault),
    UNCUDA_API(SharedMemBankSizeFourByte),
    UNCUDA_API(SharedMemBankSizeEightByte)
};
constexpr unsigned UNCUDA_API(DeviceScheduleAuto) = 0, UNCUDA_API(DeviceScheduleSpin) = 1,
                   UNCUDA_API(DeviceScheduleYield) = 2, UNCUDA_API(DeviceScheduleBlockingSync) = 4,
                   UNCUDA_API(DeviceMapHost) = 8, UNCUDA_API(DeviceLmemResizeToMax) = 16;

namespace uncuda_sim {
inline bool is_device(int device) { return device >= 0 && device < device_count; }

inline UNCUDA_PROPERTIES properties(int device) {
    UNCUDA_PROPERTIES it = {"uncuda simulator"};
    it.uuid.bytes[0] = it.pciBusID = device + 1;
    it.totalGlobalMem = device_memory();
    it.sharedMemPerBlock = shared_memory_limit(false);
    it.sharedMemPerMultiprocessor = it.sharedMemPerBlockOptin = shared_memory_limit(true);
    it.memPitch = it.maxGridSize[0] = 0x7fffffff;
    it.maxGridSize[1] = it.maxGridSize[2] = UNCUDA_AMD ? 65536 : 65535;
    it.totalConstMem = it.regsPerBlock = it.regsPerMultiprocessor = 65536;
    it.textureAlignment = it.surfaceAlignment = pitch_alignment;
    it.texturePitchAlignment = 32;
    it.warpSize = UNCUDA_WARP_SIZE;
    it.maxThreadsPerBlock = it.maxThreadsDim[0] = it.maxThreadsDim[1] = max_block_threads;
    it.maxThreadsDim[2] = UNCUDA_AMD ? max_block_threads : 64;
    it.clockRate = it.memoryClockRate = 1000000; // clock() counts nanoseconds
    it.major = !UNCUDA_AMD ? UNCUDA_ARCH / 100 : UNCUDA_WARP_SIZE == 64 ? 9 : 11;
    it.minor = UNCUDA_AMD ? 0 : UNCUDA_ARCH / 10 % 10;
    it.multiProcessorCount = multiprocessors;
    it.maxThreadsPerMultiProcessor = threads_per_multiprocessor;
    it.maxBlocksPerMultiProcessor = blocks_per_multiprocessor;
    it.maxTexture1DLinear = 1 << 27;
    it.maxTexture1D = it.maxTexture2D[0] = it.maxTexture2D[1] = it.maxTexture2DLinear[0] = it.maxTexture2DLinear[1] =
        65536;
    it.maxTexture2DLinear[2] = 1 << 20;
    for (int axis = 0; axis < 3; ++axis)
        it.maxTexture3D[axis] = it.maxTexture2DLayered[axis] = it.maxTexture1DLayered[axis % 2] = 2048;
    it.memoryBusWidth = 256;
    it.l2CacheSize = 4 << 20;
    it.asyncEngineCount = 2;
    it.deviceOverlap = it.canMapHostMemory = it.concurrentKernels = it.unifiedAddressing = it.managedMemory =
        it.streamPrioritiesSupported = it.concurrentManagedAccess = it.canUseHostPointerForRegisteredMem =
            it.cooperativeLaunch = it.hostRegisterSupported = it.memoryPoolsSupported = 1;
#if UNCUDA_AMD
    __builtin_strcpy(it.gcnArchName, UNCUDA_WARP_SIZE == 64 ? "gfx90a" : "gfx1100");
    it.maxSharedMemoryPerMultiProcessor = it.sharedMemPerMultiprocessor;
    it.clockInstructionRate = it.clockRate;
#endif
    return it;
}

// For calls that only tune performance, and so change nothing that a program can compute.
inline UNCUDA_API(Error_t) accept_hint() { return report(success); }
} // namespace uncuda_sim

UNCUDA_CALL(GetDeviceProperties)(UNCUDA_PROPERTIES *result, int device) {
    using namespace uncuda_sim;
    return is_device(device) ? answer(result, properties(device)) : report(invalid_device);
}

UNCUDA_CALL(DeviceGetAttribute)(int *result, UNCUDA_ATTRIBUTE_TYPE attribute, int device) {
    if (!uncuda_sim::is_device(device)) return uncuda_sim::report(uncuda_sim::invalid_device);
    UNCUDA_PROPERTIES all = uncuda_sim::properties(device);
#define UNCUDA_ATTRIBUTE_VALUE(cuda, hip, property) int(all.property),
    const int values[] = {UNCUDA_ATTRIBUTES(UNCUDA_ATTRIBUTE_VALUE)};
    if (unsigned(attribute) >= sizeof values / sizeof *values) return uncuda_sim::report(uncuda_sim::invalid_value);
    return uncuda_sim::answer(result, values[attribute]);
}

UNCUDA_CALL(GetDeviceCount)(int *count) { return uncuda_sim::answer(count, uncuda_sim::listed_devices()); }
UNCUDA_CALL(GetDevice)(int *device) { return uncuda_sim::answer(device, uncuda_sim::current_device()); }
UNCUDA_CALL(SetDevice)(int device) { return uncuda_sim::report(uncuda_sim::set_device(device)); }
UNCUDA_CALL(ChooseDevice)(int *device, const UNCUDA_PROPERTIES *) { return uncuda_sim::answer(device, 0); }
UNCUDA_CALL(DeviceSynchronize)() { return uncuda_sim::report(uncuda_sim::synchronize_device()); }
UNCUDA_CALL(DeviceReset)() { return uncuda_sim::report(uncuda_sim::reset_device()); }
UNCUDA_CALL(DeviceGetLimit)(size_t *value, UNCUDA_LIMIT_TYPE limit) {
    return uncuda_sim::answer(value, uncuda_sim::device_limit(limit));
}
UNCUDA_CALL(DeviceSetLimit)(UNCUDA_LIMIT_TYPE limit, size_t value) {
    return uncuda_sim::answer(&uncuda_sim::device_limit(limit), value);
}
UNCUDA_CALL(SetDeviceFlags)(unsigned) { return uncuda_sim::accept_hint(); }
UNCUDA_CALL(DeviceSetCacheConfig)(UNCUDA_CACHE_TYPE) { return uncuda_sim::accept_hint(); }
UNCUDA_CALL(DeviceSetSharedMemConfig)(UNCUDA_API(SharedMemConfig)) { return uncuda_sim::accept_hint(); }
UNCUDA_CALL(ProfilerStart)() { return uncuda_sim::accept_hint(); }
UNCUDA_CALL(ProfilerStop)() { return uncuda_sim::accept_hint(); }
#if UNCUDA_AMD
UNCUDA_CALL(RuntimeGetVersion)(int *version) { return uncuda_sim::answer(version, 60342131); }
#else
UNCUDA_CALL(RuntimeGetVersion)(int *version) { return uncuda_sim::answer(version, UNCUDA_CUDA_VERSION); }
#endif
UNCUDA_CALL(DriverGetVersion)(int *version) { return UNCUDA_API(RuntimeGetVersion)(version); }
UNCUDA_CALL(DeviceEnablePeerAccess)(int peer, unsigned) {
    return uncuda_sim::report(uncuda_sim::set_peer_access(peer, true));
}
UNCUDA_CALL(DeviceDisablePeerAccess)(int peer) { return uncuda_sim::report(uncuda_sim::set_peer_access(peer, false)); }
UNCUDA_CALL(DeviceCanAccessPeer)(int *result, int device, int peer) {
    using namespace uncuda_sim;
    return is_device(device) && is_device(peer) ? answer(result, device != peer) : report(invalid_device);
}
