// Allocating, copying and filling memory of every kind but arrays.
#pragma once
#include "api_streams.hpp"

enum UNCUDA_API(MemcpyKind) {
    UNCUDA_API(MemcpyHostToHost),
    UNCUDA_API(MemcpyHostToDevice),
    UNCUDA_API(MemcpyDeviceToHost),
    UNCUDA_API(MemcpyDeviceToDevice),
    UNCUDA_API(MemcpyDefault)
};
enum UNCUDA_API(MemoryType) {
    UNCUDA_API(MemoryTypeUnregistered),
    UNCUDA_API(MemoryTypeHost),
    UNCUDA_API(MemoryTypeDevice),
    UNCUDA_API(MemoryTypeManaged)
};
enum UNCUDA_API(MemoryAdvise) {
    UNCUDA_API(MemAdviseSetReadMostly) = 1,
    UNCUDA_API(MemAdviseUnsetReadMostly),
    UNCUDA_API(MemAdviseSetPreferredLocation),
    UNCUDA_API(MemAdviseUnsetPreferredLocation),
    UNCUDA_API(MemAdviseSetAccessedBy),
    UNCUDA_API(MemAdviseUnsetAccessedBy)
};
constexpr unsigned UNCUDA_API(HostAllocDefault) = 0, UNCUDA_API(HostAllocPortable) = 1, UNCUDA_API(HostAllocMapped) = 2,
                   UNCUDA_API(HostAllocWriteCombined) = 4, UNCUDA_API(HostRegisterDefault) = 0,
                   UNCUDA_API(HostRegisterPortable) = 1, UNCUDA_API(HostRegisterMapped) = 2,
                   UNCUDA_API(HostRegisterReadOnly) = 8,
                   UNCUDA_API(MemAttachGlobal) = 1, UNCUDA_API(MemAttachHost) = 2, UNCUDA_API(MemAttachSingle) = 4;
constexpr int UNCUDA_API(CpuDeviceId) = -1, UNCUDA_API(InvalidDeviceId) = -2;
#define UNCUDA_KIND UNCUDA_API(MemcpyKind) kind

struct UNCUDA_API(Extent) {
    size_t width, height, depth;
};
struct UNCUDA_API(Pos) {
    size_t x, y, z;
};
struct UNCUDA_API(PitchedPtr) {
    void *ptr;
    size_t pitch, xsize, ysize;
};

#if UNCUDA_AMD
#define UNCUDA_MAKE(name) inline hip##name make_hip##name
#define UNCUDA_POINTER_ATTRIBUTES hipPointerAttribute_t
#else
#define UNCUDA_MAKE(name) inline cuda##name make_cuda##name
#define UNCUDA_POINTER_ATTRIBUTES cudaPointerAttributes
#endif
UNCUDA_MAKE(Extent)(size_t width, size_t height, size_t depth) { return {width, height, depth}; }
UNCUDA_MAKE(Pos)(size_t x, size_t y, size_t z) { return {x, y, z}; }
UNCUDA_MAKE(PitchedPtr)(void *pointer, size_t pitch, size_t width, size_t height) {
    return {pointer, pitch, width, height};
}

struct UNCUDA_POINTER_ATTRIBUTES {
    UNCUDA_API(MemoryType) type;
    int device;
    void *devicePointer, *hostPointer;
    int isManaged;
};

namespace uncuda_sim {
inline UNCUDA_API(Error_t) copy_bytes(void *to, const void *from, size_t bytes, int kind, Ordering ordering) {
    return report(copy({to}, {from}, {bytes, 1, 1}, kind, ordering));
}
inline UNCUDA_API(Error_t) copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t bytes,
                                     size_t rows, int kind, Ordering ordering) {
    if (bytes > to_pitch || bytes > from_pitch) return report(invalid_pitch);
    return report(copy({to, to_pitch}, {from, from_pitch}, {bytes, rows, 1}, kind, ordering));
}

// A symbol is named by the variable itself, or by its address as a const void*.
template <class Variable> const void *symbol_address(const Variable &variable) {
    return const_cast<const void *>(static_cast<const volatile void *>(__builtin_addressof(variable)));
}
inline const void *symbol_address(const void *const &address) {
    return find_allocation(&address).base == static_cast<const void *>(&address) ? &address : address;
}

inline UNCUDA_API(Error_t) copy_symbol(const void *symbol, size_t offset, const void *other, size_t bytes, int kind,
                                       bool to_symbol, Ordering ordering) {
    void *address;
    if (Status failed = find_symbol(symbol, offset, bytes, &address)) return report(failed);
    bool backwards = kind == (to_symbol ? UNCUDA_API(MemcpyDeviceToHost) : UNCUDA_API(MemcpyHostToDevice));
    if (backwards || kind == UNCUDA_API(MemcpyHostToHost)) return report(invalid_direction);
    return to_symbol ? copy_bytes(address, other, bytes, kind, ordering)
                     : copy_bytes(const_cast<void *>(other), address, bytes, kind, ordering);
}
} // namespace uncuda_sim

#define UNCUDA_ALLOCATOR(name, space, ...)                                                                  \
    UNCUDA_CALL(name)(void **pointer, size_t bytes, ##__VA_ARGS__) {                                        \
        return uncuda_sim::report(uncuda_sim::allocate(pointer, bytes, uncuda_sim::Space::space));          \
    }                                                                                                       \
    template <class Element> UNCUDA_CALL(name)(Element **pointer, size_t bytes, ##__VA_ARGS__) {            \
        return uncuda_sim::report(uncuda_sim::allocate((void **)pointer, bytes, uncuda_sim::Space::space)); \
    }
UNCUDA_ALLOCATOR(Malloc, device)
UNCUDA_ALLOCATOR(MallocManaged, managed, unsigned = 1)
UNCUDA_ALLOCATOR(MallocHost, pinned, unsigned = 0)
UNCUDA_ALLOCATOR(HostAlloc, pinned, unsigned = 0)

template <class Element> UNCUDA_CALL(MallocPitch)(Element **pointer, size_t *pitch, size_t bytes, size_t rows) {
    *pitch = (bytes + uncuda_sim::pitch_alignment - 1) / uncuda_sim::pitch_alignment * uncuda_sim::pitch_alignment;
    return UNCUDA_API(Malloc)(pointer, *pitch * rows);
}
UNCUDA_CALL(Malloc3D)(UNCUDA_API(PitchedPtr) *result, UNCUDA_API(Extent) extent) {
    result->xsize = extent.width;
    result->ysize = extent.height;
    return UNCUDA_API(MallocPitch)(&result->ptr, &result->pitch, extent.width, extent.height * extent.depth);
}
UNCUDA_CALL(Free)(void *pointer) { return uncuda_sim::report(uncuda_sim::free_now(pointer)); }
UNCUDA_CALL(FreeHost)(void *pointer) {
    return uncuda_sim::report(uncuda_sim::release(pointer, uncuda_sim::Space::pinned));
}
UNCUDA_CALL(FreeAsync)(void *pointer, UNCUDA_STREAM) {
    return uncuda_sim::report(uncuda_sim::free_in_order(pointer, stream));
}
UNCUDA_CALL(HostRegister)(void *pointer, size_t bytes, unsigned) {
    return uncuda_sim::report(uncuda_sim::register_host(pointer, bytes));
}
UNCUDA_CALL(HostUnregister)(void *pointer) { return uncuda_sim::report(uncuda_sim::unregister_host(pointer)); }
template <class Element> UNCUDA_CALL(HostGetDevicePointer)(Element **result, void *host, unsigned) {
    using namespace uncuda_sim;
    Space space = find_allocation(host).space;
    return space == Space::pinned || space == Space::registered ? answer(result, (Element *)host)
                                                                : report(invalid_value);
}
UNCUDA_CALL(MemGetInfo)(size_t *available, size_t *total) {
    if (available) *available = uncuda_sim::available_bytes();
    return uncuda_sim::answer(total, uncuda_sim::device_memory());
}
UNCUDA_CALL(PointerGetAttributes)(UNCUDA_POINTER_ATTRIBUTES *result, const void *pointer) {
    uncuda_sim::Allocation found = uncuda_sim::find_allocation(pointer);
    const int type_of_space[] = {0, 1, 2, 3, 1, 2};
    auto type = UNCUDA_API(MemoryType)(type_of_space[int(found.space)]);
    void *same = const_cast<void *>(pointer);
    return uncuda_sim::answer(result, UNCUDA_POINTER_ATTRIBUTES{type, type ? found.device : -2, type ? same : nullptr,
                                                                type != 2 ? same : nullptr, type == 3});
}
UNCUDA_CALL(MemPrefetchAsync)(const void *, size_t, int, UNCUDA_API(Stream_t) = nullptr) {
    return uncuda_sim::accept_hint();
}
UNCUDA_CALL(MemAdvise)(const void *, size_t, UNCUDA_API(MemoryAdvise), int) { return uncuda_sim::accept_hint(); }
UNCUDA_CALL(StreamAttachMemAsync)(UNCUDA_API(Stream_t), void *, size_t = 0, unsigned = 4) {
    return uncuda_sim::accept_hint();
}

// Each call has a blocking form and one that takes a stream.
#define UNCUDA_COPIES(Async, ordering, ...)                                                                            \
    UNCUDA_CALL(Memcpy##Async)(void *to, const void *from, size_t bytes, UNCUDA_KIND, ##__VA_ARGS__) {                 \
        return uncuda_sim::copy_bytes(to, from, bytes, kind, ordering);                                                \
    }                                                                                                                  \
    UNCUDA_CALL(MemcpyPeer##Async)(void *to, int, const void *from, int, size_t bytes, ##__VA_ARGS__) {                \
        return uncuda_sim::copy_bytes(to, from, bytes, UNCUDA_API(MemcpyDeviceToDevice), ordering);                    \
    }                                                                                                                  \
    UNCUDA_CALL(Memcpy2D##Async)(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t bytes,         \
                                 size_t rows, UNCUDA_KIND, ##__VA_ARGS__) {                                            \
        return uncuda_sim::copy_rows(to, to_pitch, from, from_pitch, bytes, rows, kind, ordering);                     \
    }                                                                                                                  \
    template <class Symbol>                                                                                            \
    UNCUDA_CALL(MemcpyToSymbol##Async)(const Symbol &symbol, const void *from, size_t bytes, size_t offset = 0,        \
                                       UNCUDA_KIND = UNCUDA_API(MemcpyHostToDevice), ##__VA_ARGS__) {                  \
        return uncuda_sim::copy_symbol(uncuda_sim::symbol_address(symbol), offset, from, bytes, kind, true, ordering); \
    }                                                                                                                  \
    template <class Symbol>                                                                                            \
    UNCUDA_CALL(MemcpyFromSymbol##Async)(void *to, const Symbol &symbol, size_t bytes, size_t offset = 0,              \
                                         UNCUDA_KIND = UNCUDA_API(MemcpyDeviceToHost), ##__VA_ARGS__) {                \
        return uncuda_sim::copy_symbol(uncuda_sim::symbol_address(symbol), offset, to, bytes, kind, false, ordering);  \
    }                                                                                                                  \
    UNCUDA_CALL(Memset##Async)(void *to, int value, size_t bytes, ##__VA_ARGS__) {                                     \
        return uncuda_sim::report(uncuda_sim::fill({to}, value, 1, {bytes, 1, 1}, ordering));                          \
    }                                                                                                                  \
    UNCUDA_CALL(Memset2D##Async)(void *to, size_t pitch, int value, size_t bytes, size_t rows, ##__VA_ARGS__) {        \
        return uncuda_sim::report(uncuda_sim::fill({to, pitch}, value, 1, {bytes, rows, 1}, ordering));                \
    }                                                                                                                  \
    UNCUDA_CALL(Memset3D##Async)(UNCUDA_API(PitchedPtr) to, int value, UNCUDA_API(Extent) box, ##__VA_ARGS__) {        \
        return uncuda_sim::report(uncuda_sim::fill({to.ptr, to.pitch, to.pitch * to.ysize}, value, 1,                  \
                                                   {box.width, box.height, box.depth}, ordering));                     \
    }
UNCUDA_COPIES(, uncuda_sim::blocking)
UNCUDA_COPIES(Async, uncuda_sim::on_stream(stream), UNCUDA_STREAM = nullptr)

template <class Symbol> UNCUDA_CALL(GetSymbolAddress)(void **address, const Symbol &symbol) {
    return uncuda_sim::report(uncuda_sim::find_symbol(uncuda_sim::symbol_address(symbol), 0, 0, address));
}
template <class Symbol> UNCUDA_CALL(GetSymbolSize)(size_t *bytes, const Symbol &symbol) {
    void *address;
    if (auto failed = UNCUDA_API(GetSymbolAddress)(&address, symbol)) return failed;
    size_t listed = uncuda_sim::find_allocation(address).bytes;
    return uncuda_sim::answer(bytes, listed ? listed : sizeof symbol);
}
