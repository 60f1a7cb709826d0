// Reading textures and surfaces in a kernel.
#pragma once
#include "api_arrays.hpp"

namespace uncuda_sim {
template <class Texel> Texel texel_from(Sample sample) {
    using Channel = typename ChannelOf<Texel>::type;
    Texel texel;
    for (size_t index = 0; index < sizeof texel / sizeof(Channel); ++index) // little-endian: the low bytes come first
        __builtin_memcpy(reinterpret_cast<Channel *>(&texel) + index, &sample.channels[index], sizeof(Channel));
    return texel;
}
template <class Handle> const Texture *texture_of(Handle handle) { return reinterpret_cast<const Texture *>(handle); }
} // namespace uncuda_sim

#define UNCUDA_TEXTURE_READ(name, read, ...)                                                           \
    template <class Texel> Texel name(UNCUDA_API(TextureObject_t) handle, __VA_ARGS__) {               \
        auto texture = uncuda_sim::texture_of(handle);                                                 \
        return uncuda_sim::texel_from<Texel>(uncuda_sim::read);                                        \
    }                                                                                                  \
    template <class Texel> void name(Texel *result, UNCUDA_API(TextureObject_t) handle, __VA_ARGS__) { \
        auto texture = uncuda_sim::texture_of(handle);                                                 \
        *result = uncuda_sim::texel_from<Texel>(uncuda_sim::read);                                     \
    }
UNCUDA_TEXTURE_READ(tex1Dfetch, fetch(texture, index), int index)
UNCUDA_TEXTURE_READ(tex1D, sample(texture, 1, x, 0, 0, 0), float x)
UNCUDA_TEXTURE_READ(tex2D, sample(texture, 2, x, y, 0, 0), float x, float y)
UNCUDA_TEXTURE_READ(tex2Dgather, gather(texture, x, y, channel), float x, float y, int channel = 0)
UNCUDA_TEXTURE_READ(tex3D, sample(texture, 3, x, y, z, 0), float x, float y, float z)
UNCUDA_TEXTURE_READ(tex1DLayered, sample(texture, 1, x, 0, 0, layer), float x, int layer)
UNCUDA_TEXTURE_READ(tex2DLayered, sample(texture, 2, x, y, 0, layer), float x, float y, int layer)

#define UNCUDA_SURFACE_PARAMETERS(...)                \
    UNCUDA_API(SurfaceObject_t) surface, __VA_ARGS__, \
        UNCUDA_API(SurfaceBoundaryMode) mode = UNCUDA_API(BoundaryModeTrap)
#define UNCUDA_SURFACE_TEXEL(y, z) \
    reinterpret_cast<Texel *>(     \
        uncuda_sim::surface_address(uncuda_sim::texture_of(surface), x, y, z, sizeof(Texel), mode))
#define UNCUDA_SURFACE_ACCESS(name, y, z, ...)                                                      \
    template <class Texel> void name##write(Texel value, UNCUDA_SURFACE_PARAMETERS(__VA_ARGS__)) {  \
        if (Texel *texel = UNCUDA_SURFACE_TEXEL(y, z)) *texel = value;                              \
    }                                                                                               \
    template <class Texel> void name##read(Texel *result, UNCUDA_SURFACE_PARAMETERS(__VA_ARGS__)) { \
        Texel *texel = UNCUDA_SURFACE_TEXEL(y, z);                                                  \
        *result = texel ? *texel : Texel();                                                         \
    }                                                                                               \
    template <class Texel> Texel name##read(UNCUDA_SURFACE_PARAMETERS(__VA_ARGS__)) {               \
        Texel *texel = UNCUDA_SURFACE_TEXEL(y, z);                                                  \
        return texel ? *texel : Texel();                                                            \
    }
UNCUDA_SURFACE_ACCESS(surf1D, 0, 0, int x)
UNCUDA_SURFACE_ACCESS(surf2D, y, 0, int x, int y)
UNCUDA_SURFACE_ACCESS(surf3D, y, z, int x, int y, int z)
UNCUDA_SURFACE_ACCESS(surf1DLayered, 0, layer, int x, int layer)
UNCUDA_SURFACE_ACCESS(surf2DLayered, y, layer, int x, int y, int layer)
