// Address modes, filtering, normalised reads, layers and surfaces.
#include "check.h"

cudaTextureObject_t texture_of(cudaArray_t array, cudaTextureAddressMode edge, bool normalized, bool linear, bool as_float = false) {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = array;
    cudaTextureDesc how = {{edge, edge, edge}, cudaTextureFilterMode(linear), cudaTextureReadMode(as_float)};
    how.normalizedCoords = normalized;
    cudaTextureObject_t texture = 0;
    CHECK(cudaCreateTextureObject(&texture, &resource, &how, nullptr) == cudaSuccess);
    return texture;
}

template <class Texel> cudaArray_t array_of(const Texel *texels, size_t width, size_t height, size_t depth, unsigned flags = 0) {
    cudaArray_t array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
    cudaMalloc3DArray(&array, &format, make_cudaExtent(width, height, depth), flags);
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr((void *)texels, width * sizeof(Texel), width, height);
    copy.dstArray = array;
    copy.extent = make_cudaExtent(width, height, depth ? depth : 1);
    copy.kind = cudaMemcpyHostToDevice;
    CHECK(cudaMemcpy3D(&copy) == cudaSuccess);
    return array;
}

struct Textures { cudaTextureObject_t wrap, mirror, border, linear, volume, layers, bytes, unit; };

__global__ void write(cudaSurfaceObject_t surface) {
    surf2Dwrite(surf2Dread<float>(surface, 12, 1) + 1, surface, 12, 1);
    DEVICE_CHECK(surf2Dread<float>(surface, 16, 0, cudaBoundaryModeZero) == 0);
}

__global__ void read(Textures it) {
    DEVICE_CHECK(tex2D<float>(it.wrap, 1.3f, -0.25f) == 60 && tex2D<float>(it.mirror, 1.3f, -0.25f) == 30);
    DEVICE_CHECK(tex2D<float>(it.border, -0.1f, 0) == 0 && tex2D<float>(it.border, 3.9f, 1.9f) == 81);
    DEVICE_CHECK(tex2D<float>(it.linear, 0.75f, 1) == 32.5f && tex2D<float>(it.linear, -9, 0.5f) == 10);
    DEVICE_CHECK(tex2D<float>(it.linear, 0.5f + 1.0f / 1024, 0.5f) == 10);  // weights have eight fractional bits
    float4 corners = tex2Dgather<float4>(it.linear, 1, 1);
    DEVICE_CHECK(corners.x == 50 && corners.y == 60 && corners.z == 20 && corners.w == 10);
    DEVICE_CHECK(tex3D<float>(it.volume, 1, 1, 1) == 45 && tex2DLayered<float>(it.layers, 1, 0, 1) == 60);
    DEVICE_CHECK(tex2D<char2>(it.bytes, 1, 0).y == -128 && tex2D<float2>(it.unit, 1, 0).x == 1 && tex2D<float2>(it.unit, 1, 0).y == -1);
}

int main() {
    const float values[8] = {10, 20, 30, 40, 50, 60, 70, 80};
    const char2 pairs[2] = {{1, 2}, {127, -128}};
    cudaArray_t flat = array_of(values, 4, 2, 0, cudaArraySurfaceLoadStore), bytes = array_of(pairs, 2, 1, 0);
    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = flat;
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &resource);
    write<<<1, 1>>>(surface);
    read<<<1, 1>>>({texture_of(flat, cudaAddressModeWrap, true, false), texture_of(flat, cudaAddressModeMirror, true, false),
                    texture_of(flat, cudaAddressModeBorder, false, false), texture_of(flat, cudaAddressModeClamp, false, true),
                    texture_of(array_of(values, 2, 2, 2), cudaAddressModeClamp, false, true),
                    texture_of(array_of(values, 2, 2, 2, cudaArrayLayered), cudaAddressModeClamp, false, false),
                    texture_of(bytes, cudaAddressModeClamp, false, false), texture_of(bytes, cudaAddressModeClamp, false, false, true)});
    return finish();
}
