// Images, and the sampler in the runtime library.
#pragma once
#include "host.hpp"

namespace uncuda_sim {

enum class ChannelKind { signed_integer, unsigned_integer, floating, none };
enum class Edge { wrap, clamp, mirror, border };

struct Format {
    int channel_bits, channels;
    ChannelKind kind;
    size_t bytes() const { return channel_bits / 8 * channels; }
};

struct Image {
    char *base;
    Format format;
    size_t extent[3]; // 0 for an axis that it does not have
    size_t pitch;
    size_t slice_pitch() const { return pitch * (extent[1] ? extent[1] : 1); }
};

struct Texture {
    Image image;
    Edge edges[3];
    bool interpolated, normalized_coordinates, normalized_values;
    unsigned border[4];
};

// Each channel is 32 bits of integer or of float, whichever the texture yields.
struct Sample {
    unsigned channels[4];
};

Status create_array(Image **array, Image image);
Status destroy_array(Image *array);
Status create_texture(Texture **handle, const Texture &texture);
Status destroy_texture(Texture *texture);
Sample fetch(const Texture *texture, long index);
Sample sample(const Texture *texture, int axes, float x, float y, float z, int layer);
Sample gather(const Texture *texture, float x, float y, int channel);
char *surface_address(const Texture *surface, long x_bytes, long y, long z, size_t bytes, int boundary_mode);

} // namespace uncuda_sim
