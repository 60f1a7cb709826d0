// Texture sampling as CUDA's programming guide specifies it, with weights of eight fractional bits.
#include <algorithm>
#include <cmath>

#include "internal.hpp"
#include "uncuda_sim/numbers.hpp"
#include "uncuda_sim/texels.hpp"

namespace uncuda_sim {
namespace {

bool is_valid(Format format) {
    bool floating = format.kind == ChannelKind::floating;
    return format.kind != ChannelKind::none && format.channels != 0 && format.channels != 3 &&
           (format.channel_bits == 32 || format.channel_bits == 16 || (format.channel_bits == 8 && !floating));
}

long length(const Image &image, int axis) { return std::max<long>(image.extent[axis], 1); }

const Texture &checked(const Texture *texture) {
    if (!texture) fault("%s reads a texture object that was never created", describe_thread(threadIdx).c_str());
    return *texture;
}

unsigned read_channel(const Texture &texture, const char *address) {
    Format format = texture.image.format;
    unsigned raw = 0, unused = 32 - format.channel_bits;
    memcpy(&raw, address, format.channel_bits / 8);
    if (format.kind == ChannelKind::floating) return unused ? bit_cast<unsigned>(decode<half_mantissa>(raw)) : raw;
    bool is_signed = format.kind == ChannelKind::signed_integer;
    long value = is_signed ? long(int(raw << unused) >> unused) : long(raw);
    if (!texture.normalized_values) return value;
    return bit_cast<unsigned>(std::max(-1.0f, float(value) / ((1l << (format.channel_bits - is_signed)) - 1)));
}

Sample read_texel(const Texture &texture, const long at[3]) {
    const Image &image = texture.image;
    Sample texel = {};
    if (at[0] < 0 || at[1] < 0 || at[2] < 0) return memcpy(texel.channels, texture.border, sizeof texel), texel;
    const char *address = image.base + at[0] * image.format.bytes() + at[1] * image.pitch + at[2] * image.slice_pitch();
    note_access(address, image.format.bytes(), false);
    for (int channel = 0; channel < image.format.channels; ++channel)
        texel.channels[channel] = read_channel(texture, address + channel * image.format.channel_bits / 8);
    return texel;
}

float in_texels(const Texture &texture, int axis, float coordinate) {
    return texture.normalized_coordinates ? coordinate * length(texture.image, axis) : coordinate;
}

double filter_position(const Texture &texture, int axis, float coordinate) {
    return std::floor((in_texels(texture, axis, coordinate) - 0.5) * 256 + 0.5) / 256;
}

// -1 stands for the border.
long place(const Texture &texture, int axis, long index) {
    long size = length(texture.image, axis);
    Edge edge = texture.edges[axis];
    if (edge == Edge::border) return index >= 0 && index < size ? index : -1;
    if (edge == Edge::clamp || !texture.normalized_coordinates) return std::clamp(index, 0l, size - 1);
    long period = edge == Edge::wrap ? size : 2 * size, folded = (index % period + period) % period;
    return folded < size ? folded : period - 1 - folded;
}

} // namespace

Status create_array(Image **array, Image image) {
    if (!array || !is_valid(image.format) || !image.extent[0]) return invalid_value;
    image.pitch = image.extent[0] * image.format.bytes();
    if (Status failed =
            allocate(reinterpret_cast<void **>(&image.base), image.slice_pitch() * length(image, 2), Space::device))
        return failed;
    *array = new Image(image);
    return success;
}

Status destroy_array(Image *array) {
    Status status = array ? release(array->base, Space::device) : success;
    delete array;
    return status;
}

Status create_texture(Texture **handle, const Texture &texture) {
    Format format = texture.image.format;
    bool floating = format.kind == ChannelKind::floating;
    if (!is_valid(format) || !find_allocation(texture.image.base).base) return invalid_value;
    if (!floating && (texture.normalized_values ? format.channel_bits == 32 : texture.interpolated))
        return invalid_value;
    *handle = new Texture(texture);
    return success;
}

Status destroy_texture(Texture *texture) {
    delete texture;
    return success;
}

Sample fetch(const Texture *texture, long index) {
    long at[3] = {index};
    return size_t(index) < checked(texture).image.extent[0] ? read_texel(*texture, at) : Sample{};
}

Sample sample(const Texture *handle, int axes, float x, float y, float z, int layer) {
    const Texture &texture = checked(handle);
    const float coordinates[3] = {x, y, z};
    long low[3] = {0, 0, std::clamp<long>(layer, 0, length(texture.image, 2) - 1)}, high[3] = {};
    double weights[3] = {};
    for (int axis = 0; axis < axes; ++axis) {
        double position = texture.interpolated ? filter_position(texture, axis, coordinates[axis])
                                               : in_texels(texture, axis, coordinates[axis]);
        long index = saturate<int>(std::floor(position));
        weights[axis] = position - index;
        low[axis] = place(texture, axis, index);
        high[axis] = place(texture, axis, index + 1);
    }
    if (!texture.interpolated) return read_texel(texture, low);
    double sums[4] = {};
    for (int corner = 0; corner < 1 << axes; ++corner) {
        long at[3] = {low[0], low[1], low[2]};
        double weight = 1;
        for (int axis = 0; axis < axes; ++axis) {
            if (corner >> axis & 1) at[axis] = high[axis];
            weight *= corner >> axis & 1 ? weights[axis] : 1 - weights[axis];
        }
        Sample texel = read_texel(texture, at);
        for (int channel = 0; channel < 4 && weight; ++channel)
            sums[channel] += weight * bit_cast<float>(texel.channels[channel]);
    }
    Sample result;
    for (int channel = 0; channel < 4; ++channel) result.channels[channel] = bit_cast<unsigned>(float(sums[channel]));
    return result;
}

// One channel of the four texels that filtering would blend, anticlockwise from the lower left.
Sample gather(const Texture *handle, float x, float y, int channel) {
    const Texture &texture = checked(handle);
    long left = saturate<int>(std::floor(filter_position(texture, 0, x)));
    long top = saturate<int>(std::floor(filter_position(texture, 1, y)));
    const int steps[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    Sample result;
    for (int corner = 0; corner < 4; ++corner) {
        long at[3] = {place(texture, 0, left + steps[corner][0]), place(texture, 1, top + steps[corner][1])};
        result.channels[corner] = read_texel(texture, at).channels[channel & 3];
    }
    return result;
}

char *surface_address(const Texture *surface, long x_bytes, long y, long z, size_t bytes, int boundary_mode) {
    enum { zero, clamp };
    const Image &image = checked(surface).image;
    long x_inside = std::clamp<long>(x_bytes, 0, image.pitch - bytes);
    long y_inside = std::clamp(y, 0l, length(image, 1) - 1), z_inside = std::clamp(z, 0l, length(image, 2) - 1);
    if ((x_inside != x_bytes || y_inside != y || z_inside != z) && boundary_mode != clamp) {
        if (boundary_mode == zero) return nullptr;
        fault("out-of-bounds surface access in %s", describe_thread(threadIdx).c_str());
    }
    return image.base + x_inside + y_inside * image.pitch + z_inside * image.slice_pitch();
}

} // namespace uncuda_sim
