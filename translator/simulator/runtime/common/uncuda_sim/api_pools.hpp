// Memory pools. The front declares its MemLocation first.
#pragma once
#include "api_memory.hpp"

typedef uncuda_sim::MemoryPool *UNCUDA_API(MemPool_t);
#define UNCUDA_POOL UNCUDA_API(MemPool_t) pool

enum UNCUDA_API(MemPoolAttr) {
    UNCUDA_API(MemPoolReuseFollowEventDependencies) = 1,
    UNCUDA_API(MemPoolReuseAllowOpportunistic),
    UNCUDA_API(MemPoolReuseAllowInternalDependencies),
    UNCUDA_API(MemPoolAttrReleaseThreshold),
    UNCUDA_API(MemPoolAttrReservedMemCurrent),
    UNCUDA_API(MemPoolAttrReservedMemHigh),
    UNCUDA_API(MemPoolAttrUsedMemCurrent),
    UNCUDA_API(MemPoolAttrUsedMemHigh)
};
enum UNCUDA_API(GraphMemAttributeType) {
    UNCUDA_API(GraphMemAttrUsedMemCurrent),
    UNCUDA_API(GraphMemAttrUsedMemHigh),
    UNCUDA_API(GraphMemAttrReservedMemCurrent),
    UNCUDA_API(GraphMemAttrReservedMemHigh)
};
enum UNCUDA_API(MemAllocationType) { UNCUDA_API(MemAllocationTypeInvalid), UNCUDA_API(MemAllocationTypePinned) };
enum UNCUDA_API(MemAllocationHandleType) { UNCUDA_API(MemHandleTypeNone) };
enum UNCUDA_API(MemAccessFlags) {
    UNCUDA_API(MemAccessFlagsProtNone),
    UNCUDA_API(MemAccessFlagsProtRead),
    UNCUDA_API(MemAccessFlagsProtReadWrite) = 3
};
struct UNCUDA_API(MemPoolProps) {
    UNCUDA_API(MemAllocationType) allocType;
    UNCUDA_API(MemAllocationHandleType) handleTypes;
    UNCUDA_API(MemLocation) location;
    void *win32SecurityAttributes;
    size_t maxSize;
};
struct UNCUDA_API(MemAccessDesc) {
    UNCUDA_API(MemLocation) location;
    UNCUDA_API(MemAccessFlags) flags;
};

UNCUDA_CALL(DeviceGetDefaultMemPool)(UNCUDA_API(MemPool_t) *pool, int device) {
    using namespace uncuda_sim;
    return is_device(device) ? answer(pool, default_pool(device)) : report(invalid_device);
}
UNCUDA_CALL(DeviceGetMemPool)(UNCUDA_API(MemPool_t) *pool, int device) {
    using namespace uncuda_sim;
    return is_device(device) ? answer(pool, current_pool(device)) : report(invalid_device);
}
UNCUDA_CALL(DeviceSetMemPool)(int device, UNCUDA_POOL) {
    using namespace uncuda_sim;
    return pool && pool->device == device ? answer(&current_pool(device), pool) : report(invalid_value);
}
UNCUDA_CALL(MemPoolCreate)(UNCUDA_API(MemPool_t) *pool, const UNCUDA_API(MemPoolProps) *wanted) {
    using namespace uncuda_sim;
    if (!wanted || !wanted->allocType || wanted->location.type != UNCUDA_API(MemLocationTypeDevice) ||
        !is_device(wanted->location.id))
        return report(invalid_value);
    return answer(pool, new MemoryPool{wanted->location.id, wanted->maxSize, {0, 1, 1, 1}});
}
UNCUDA_CALL(MemPoolDestroy)(UNCUDA_POOL) { // it stays in memory, for the allocations that outlive it
    using namespace uncuda_sim;
    if (!pool || pool == default_pool(pool->device)) return report(invalid_value);
    if (current_pool(pool->device) == pool) current_pool(pool->device) = default_pool(pool->device);
    return report(success);
}
UNCUDA_CALL(MemPoolGetAttribute)(UNCUDA_POOL, UNCUDA_API(MemPoolAttr) which, void *value) {
    using namespace uncuda_sim;
    if (!pool || which < 1 || int(which) > used_peak) return report(invalid_value);
    return int(which) < release_threshold ? answer((int *)value, int(pool->values[which]))
                                          : answer((size_t *)value, pool->values[which]);
}
UNCUDA_CALL(MemPoolSetAttribute)(UNCUDA_POOL, UNCUDA_API(MemPoolAttr) which, void *value) {
    using namespace uncuda_sim;
    if (!pool || !value || which < 1 || int(which) > used_peak) return report(invalid_value);
    const Bits number = int(which) < release_threshold ? *(int *)value : *(size_t *)value;
    if (int(which) <= release_threshold) return answer(&pool->values[which], number);
    return number || which % 2 ? report(invalid_value) : answer(&pool->values[which], pool->values[which - 1]);
}
UNCUDA_CALL(MemPoolTrimTo)(UNCUDA_API(MemPool_t), size_t) { return uncuda_sim::accept_hint(); }
UNCUDA_CALL(MemPoolSetAccess)(UNCUDA_POOL, const UNCUDA_API(MemAccessDesc) *wanted, size_t count) {
    using namespace uncuda_sim;
    for (size_t one = 0; one < count; ++one)
        if (!is_device(wanted[one].location.id)) return report(invalid_device);
    return report(pool ? success : invalid_value);
}
template <class Element> UNCUDA_CALL(MallocFromPoolAsync)(Element **pointer, size_t bytes, UNCUDA_POOL, UNCUDA_STREAM) {
    return uncuda_sim::report(uncuda_sim::allocate_in_order((void **)pointer, bytes, pool, stream));
}
template <class Element> UNCUDA_CALL(MallocAsync)(Element **pointer, size_t bytes, UNCUDA_POOL, UNCUDA_STREAM) {
    return UNCUDA_API(MallocFromPoolAsync)(pointer, bytes, pool, stream);
}
template <class Element> UNCUDA_CALL(MallocAsync)(Element **pointer, size_t bytes, UNCUDA_STREAM) {
    return UNCUDA_API(MallocAsync)(pointer, bytes, uncuda_sim::current_pool(uncuda_sim::current_device()), stream);
}
UNCUDA_CALL(MallocAsync)(void **pointer, size_t bytes, UNCUDA_STREAM) {
    return UNCUDA_API(MallocAsync)<void>(pointer, bytes, stream);
}
UNCUDA_CALL(DeviceGetGraphMemAttribute)(int device, UNCUDA_API(GraphMemAttributeType) which, void *value) {
    using namespace uncuda_sim;
    if (!is_device(device)) return report(invalid_device);
    return answer((size_t *)value, graph_pool(device)->values[which % 2 ? used_peak : used_now]);
}
UNCUDA_CALL(DeviceGraphMemTrim)(int) { return uncuda_sim::accept_hint(); }
