// Channel formats, arrays, and the descriptions that texture and surface objects are made from.
#pragma once
#include "api_memory.hpp"
#include "texels.hpp"

enum UNCUDA_API(ChannelFormatKind) {
    UNCUDA_API(ChannelFormatKindSigned),
    UNCUDA_API(ChannelFormatKindUnsigned),
    UNCUDA_API(ChannelFormatKindFloat),
    UNCUDA_API(ChannelFormatKindNone)
};
enum UNCUDA_API(ResourceType) {
    UNCUDA_API(ResourceTypeArray),
    UNCUDA_API(ResourceTypeMipmappedArray),
    UNCUDA_API(ResourceTypeLinear),
    UNCUDA_API(ResourceTypePitch2D)
};
enum UNCUDA_API(TextureAddressMode) {
    UNCUDA_API(AddressModeWrap),
    UNCUDA_API(AddressModeClamp),
    UNCUDA_API(AddressModeMirror),
    UNCUDA_API(AddressModeBorder)
};
enum UNCUDA_API(TextureFilterMode) { UNCUDA_API(FilterModePoint), UNCUDA_API(FilterModeLinear) };
enum UNCUDA_API(TextureReadMode) { UNCUDA_API(ReadModeElementType), UNCUDA_API(ReadModeNormalizedFloat) };
enum UNCUDA_API(SurfaceBoundaryMode) {
    UNCUDA_API(BoundaryModeZero),
    UNCUDA_API(BoundaryModeClamp),
    UNCUDA_API(BoundaryModeTrap)
};
constexpr unsigned UNCUDA_API(ArrayDefault) = 0, UNCUDA_API(ArrayLayered) = 1, UNCUDA_API(ArraySurfaceLoadStore) = 2;

struct UNCUDA_API(ChannelFormatDesc) {
    int x, y, z, w;
    UNCUDA_API(ChannelFormatKind) f;
};
#define UNCUDA_FORMAT UNCUDA_API(ChannelFormatDesc)

struct UNCUDA_API(Array);
typedef UNCUDA_API(Array) *UNCUDA_API(Array_t);
typedef const UNCUDA_API(Array) *UNCUDA_API(Array_const_t);
typedef struct UNCUDA_API(MipmappedArray) *UNCUDA_API(MipmappedArray_t);
struct UNCUDA_API(ResourceViewDesc);
#if UNCUDA_AMD
typedef struct __hip_texture *hipTextureObject_t;
typedef struct __hip_surface *hipSurfaceObject_t;
#else
typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;
#endif

struct UNCUDA_API(ResourceDesc) {
    UNCUDA_API(ResourceType) resType;
    union {
        struct {
            UNCUDA_API(Array_t) array;
        } array;
        struct {
            UNCUDA_API(MipmappedArray_t) mipmap;
        } mipmap;
        struct {
            void *devPtr;
            UNCUDA_FORMAT desc;
            size_t sizeInBytes;
        } linear;
        struct {
            void *devPtr;
            UNCUDA_FORMAT desc;
            size_t width, height, pitchInBytes;
        } pitch2D;
    } res;
};

struct UNCUDA_API(TextureDesc) {
    UNCUDA_API(TextureAddressMode) addressMode[3];
    UNCUDA_API(TextureFilterMode) filterMode;
    UNCUDA_API(TextureReadMode) readMode;
    int sRGB;
    float borderColor[4];
    int normalizedCoords;
    unsigned maxAnisotropy;
    UNCUDA_API(TextureFilterMode) mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};

struct UNCUDA_API(Memcpy3DParms) {
    UNCUDA_API(Array_t) srcArray;
    UNCUDA_API(Pos) srcPos;
    UNCUDA_API(PitchedPtr) srcPtr;
    UNCUDA_API(Array_t) dstArray;
    UNCUDA_API(Pos) dstPos;
    UNCUDA_API(PitchedPtr) dstPtr;
    UNCUDA_API(Extent) extent;
    UNCUDA_KIND;
};

namespace uncuda_sim {
template <class Texel, class = void> struct ChannelOf {
    using type = Texel;
};
template <class Texel> struct ChannelOf<Texel, std::void_t<decltype(Texel::x)>> {
    using type = decltype(Texel::x);
};

inline Format format_of(const UNCUDA_FORMAT &format) {
    return {format.x, (format.x > 0) + (format.y > 0) + (format.z > 0) + (format.w > 0), ChannelKind(format.f)};
}
inline const Image &image_of(UNCUDA_API(Array_const_t) array) { return *reinterpret_cast<const Image *>(array); }

inline Image image_of(const UNCUDA_API(ResourceDesc) &resource) {
    auto &linear = resource.res.linear;
    auto &pitched = resource.res.pitch2D;
    if (resource.resType == UNCUDA_API(ResourceTypeArray))
        return resource.res.array.array ? image_of(resource.res.array.array) : Image{};
    if (resource.resType == UNCUDA_API(ResourceTypePitch2D))
        return {static_cast<char *>(pitched.devPtr),
                format_of(pitched.desc),
                {pitched.width, pitched.height},
                pitched.pitchInBytes};
    if (resource.resType != UNCUDA_API(ResourceTypeLinear)) fault("the simulator lacks mipmapped arrays");
    Format format = format_of(linear.desc);
    return {static_cast<char *>(linear.devPtr),
            format,
            {format.bytes() ? linear.sizeInBytes / format.bytes() : 0},
            linear.sizeInBytes};
}

inline Rows rows_of(UNCUDA_API(Array_const_t) array, size_t x_bytes, size_t y, size_t z = 0) {
    const Image &image = image_of(array);
    return {image.base + x_bytes + y * image.pitch + z * image.slice_pitch(), image.pitch, image.slice_pitch()};
}

inline Rows rows_of(UNCUDA_API(Array_const_t) array, UNCUDA_API(PitchedPtr) memory, UNCUDA_API(Pos) at) {
    if (array) return rows_of(array, at.x * image_of(array).format.bytes(), at.y, at.z);
    size_t slice = memory.pitch * memory.ysize;
    return {static_cast<char *>(memory.ptr) + at.x + at.y * memory.pitch + at.z * slice, memory.pitch, slice};
}

inline UNCUDA_API(Error_t) copy_box(const UNCUDA_API(Memcpy3DParms) &it, Ordering ordering) {
    if (!it.srcArray == !it.srcPtr.ptr || !it.dstArray == !it.dstPtr.ptr) return report(invalid_value);
    auto array = it.srcArray ? it.srcArray : it.dstArray;
    Box box{it.extent.width * (array ? image_of(array).format.bytes() : 1), it.extent.height, it.extent.depth};
    return report(copy(rows_of(it.dstArray, it.dstPtr, it.dstPos), rows_of(it.srcArray, it.srcPtr, it.srcPos), box,
                       it.kind, ordering));
}
} // namespace uncuda_sim

inline UNCUDA_FORMAT UNCUDA_API(CreateChannelDesc)(int x, int y, int z, int w, UNCUDA_API(ChannelFormatKind) kind) {
    return {x, y, z, w, kind};
}
inline UNCUDA_FORMAT UNCUDA_API(CreateChannelDescHalf)() { return {16, 0, 0, 0, UNCUDA_API(ChannelFormatKindFloat)}; }
template <class Texel> UNCUDA_FORMAT UNCUDA_API(CreateChannelDesc)() {
    using Channel = typename uncuda_sim::ChannelOf<Texel>::type;
    int bits = 8 * sizeof(Channel), count = sizeof(Texel) / sizeof(Channel);
    auto kind = UNCUDA_API(ChannelFormatKind)(!std::is_integral<Channel>::value ? 2 : std::is_unsigned<Channel>::value);
    if (bits > 32 || count == 3) return {0, 0, 0, 0, UNCUDA_API(ChannelFormatKindNone)};
    return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
}

UNCUDA_CALL(Malloc3DArray)(UNCUDA_API(Array_t) *array, const UNCUDA_FORMAT *format, UNCUDA_API(Extent) extent,
                           unsigned = 0) {
    using namespace uncuda_sim;
    return report(create_array(reinterpret_cast<Image **>(array),
                               {nullptr, format_of(*format), {extent.width, extent.height, extent.depth}}));
}
UNCUDA_CALL(MallocArray)(UNCUDA_API(Array_t) *array, const UNCUDA_FORMAT *format, size_t width, size_t height = 0,
                         unsigned = 0) {
    return UNCUDA_API(Malloc3DArray)(array, format, {width, height, 0});
}
UNCUDA_CALL(GetChannelDesc)(UNCUDA_FORMAT *result, UNCUDA_API(Array_const_t) array) {
    uncuda_sim::Format format = uncuda_sim::image_of(array).format;
    auto bits = [&](int channel) { return channel < format.channels ? format.channel_bits : 0; };
    return uncuda_sim::answer(
        result, UNCUDA_FORMAT{bits(0), bits(1), bits(2), bits(3), UNCUDA_API(ChannelFormatKind)(format.kind)});
}
UNCUDA_CALL(FreeArray)(UNCUDA_API(Array_t) array) {
    return uncuda_sim::report(uncuda_sim::destroy_array(reinterpret_cast<uncuda_sim::Image *>(array)));
}

#define UNCUDA_ARRAY_COPIES(Async, ordering, ...)                                                                     \
    UNCUDA_CALL(Memcpy2DToArray##Async)(UNCUDA_API(Array_t) to, size_t x, size_t y, const void *from, size_t pitch,   \
                                        size_t bytes, size_t rows, UNCUDA_KIND, ##__VA_ARGS__) {                      \
        uncuda_sim::Rows target = uncuda_sim::rows_of(to, x, y);                                                      \
        return uncuda_sim::copy_rows(const_cast<void *>(target.base), target.pitch, from, pitch, bytes, rows, kind,   \
                                     ordering);                                                                       \
    }                                                                                                                 \
    UNCUDA_CALL(Memcpy2DFromArray##Async)(void *to, size_t pitch, UNCUDA_API(Array_const_t) from, size_t x, size_t y, \
                                          size_t bytes, size_t rows, UNCUDA_KIND, ##__VA_ARGS__) {                    \
        uncuda_sim::Rows source = uncuda_sim::rows_of(from, x, y);                                                    \
        return uncuda_sim::copy_rows(to, pitch, source.base, source.pitch, bytes, rows, kind, ordering);              \
    }                                                                                                                 \
    UNCUDA_CALL(Memcpy3D##Async)(const UNCUDA_API(Memcpy3DParms) *parameters, ##__VA_ARGS__) {                        \
        return uncuda_sim::copy_box(*parameters, ordering);                                                           \
    }
UNCUDA_ARRAY_COPIES(, uncuda_sim::blocking)
UNCUDA_ARRAY_COPIES(Async, uncuda_sim::on_stream(stream), UNCUDA_STREAM = nullptr)

UNCUDA_CALL(MemcpyToArray)(UNCUDA_API(Array_t) to, size_t x, size_t y, const void *from, size_t bytes, UNCUDA_KIND) {
    return UNCUDA_API(Memcpy)(const_cast<void *>(uncuda_sim::rows_of(to, x, y).base), from, bytes, kind);
}
UNCUDA_CALL(MemcpyFromArray)(void *to, UNCUDA_API(Array_const_t) from, size_t x, size_t y, size_t bytes, UNCUDA_KIND) {
    return UNCUDA_API(Memcpy)(to, uncuda_sim::rows_of(from, x, y).base, bytes, kind);
}

UNCUDA_CALL(CreateTextureObject)(UNCUDA_API(TextureObject_t) *result, const UNCUDA_API(ResourceDesc) *resource,
                                 const UNCUDA_API(TextureDesc) *how, const UNCUDA_API(ResourceViewDesc) *) {
    using namespace uncuda_sim;
    if (!result || !resource || !how) return report(invalid_value);
    if (how->sRGB) fault("the simulator lacks sRGB textures");
    Texture texture{image_of(*resource), {}, how->filterMode != 0, how->normalizedCoords != 0, how->readMode != 0};
    if (resource->resType == UNCUDA_API(ResourceTypeLinear))
        texture.interpolated = texture.normalized_coordinates = false;
    for (int axis = 0; axis < 3; ++axis) texture.edges[axis] = Edge(how->addressMode[axis]);
    __builtin_memcpy(texture.border, how->borderColor, sizeof texture.border);
    return report(create_texture(reinterpret_cast<Texture **>(result), texture));
}
UNCUDA_CALL(DestroyTextureObject)(UNCUDA_API(TextureObject_t) texture) {
    return uncuda_sim::report(uncuda_sim::destroy_texture(reinterpret_cast<uncuda_sim::Texture *>(texture)));
}
UNCUDA_CALL(CreateSurfaceObject)(UNCUDA_API(SurfaceObject_t) *result, const UNCUDA_API(ResourceDesc) *resource) {
    using namespace uncuda_sim;
    return report(create_texture(reinterpret_cast<Texture **>(result), {image_of(*resource)}));
}
UNCUDA_CALL(DestroySurfaceObject)(UNCUDA_API(SurfaceObject_t) surface) {
    return uncuda_sim::report(uncuda_sim::destroy_texture(reinterpret_cast<uncuda_sim::Texture *>(surface)));
}
