// Arrays, filtering, address modes, normalised reads and surfaces, against values worked out from the definitions.
#include "check.h"

__global__ void sample(cudaTextureObject_t smooth, cudaTextureObject_t tiled, cudaTextureObject_t cube) {
    EXPECT(tex2D<float>(smooth, 1.5f, 0.5f) == 1 && tex2D<float>(smooth, 1.75f, 1.0f) == 3.25f);
    EXPECT(tex2D<float>(smooth, -9, 9) == 4 && tex2D<float>(smooth, 0.5f + 1.0f / 1024, 0.5f) == 0);
    EXPECT(tex2D<float>(tiled, 1.3f, 0.25f) == 1 && tex2D<float>(tiled, -0.1f, 1.25f) == 7);
    const float2 inside = tex3D<float2>(cube, 1.5f, 0.5f, 1.5f), outside = tex3D<float2>(cube, 2.5f, 0.5f, 0.5f);
    EXPECT(inside.x == 1 && inside.y == 0.2f && outside.x == 0);
}

// Handles are integers, and may be kept as such.
__global__ void paint(unsigned long long surface) {
    surf2Dwrite(surf2Dread<float>(surface, 8, 1) + 100, surface, 4, 0);
    EXPECT(surf2Dread<float>(surface, 400, 0, cudaBoundaryModeZero) == 0 && surf2Dread<float>(surface, 400, 0, cudaBoundaryModeClamp) == 3);
}

cudaResourceDesc resource_of(cudaArray_t array) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    return resource;
}

cudaTextureObject_t texture_of(cudaArray_t array, const cudaTextureDesc &sampling) {
    const cudaResourceDesc resource = resource_of(array);
    unsigned long long texture = 0;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    return texture;
}

int main() {
    float plane[2][4] = {{0, 1, 2, 3}, {4, 5, 6, 7}};
    uchar2 voxels[2][2][2] = {};
    voxels[1][0][1] = make_uchar2(255, 51);
    const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>(), bytes = cudaCreateChannelDesc<uchar2>();
    cudaArray_t flat, solid;
    cudaMallocArray(&flat, &floats, 4, 2, cudaArraySurfaceLoadStore);
    cudaMemcpy2DToArray(flat, 0, 0, plane, 16, 16, 2, cudaMemcpyHostToDevice);
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(2, 2, 2);
    cudaMalloc3DArray(&solid, &bytes, copy.extent);
    copy.srcPtr = make_cudaPitchedPtr(voxels, 4, 2, 2);
    copy.dstArray = solid;
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);

    cudaTextureDesc smooth = {}, tiled = {}, cube = {};
    smooth.filterMode = cudaFilterModeLinear;
    smooth.addressMode[0] = smooth.addressMode[1] = cudaAddressModeClamp;
    tiled.normalizedCoords = 1;
    tiled.addressMode[0] = cudaAddressModeWrap;
    tiled.addressMode[1] = cudaAddressModeMirror;
    cube.readMode = cudaReadModeNormalizedFloat;
    cube.addressMode[0] = cube.addressMode[1] = cube.addressMode[2] = cudaAddressModeBorder;
    sample<<<1, 1>>>(texture_of(flat, smooth), texture_of(flat, tiled), texture_of(solid, cube));

    const cudaResourceDesc resource = resource_of(flat);
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &resource);
    paint<<<1, 1>>>(surface);
    cudaMemcpy2DFromArray(plane, 16, flat, 0, 0, 16, 2, cudaMemcpyDeviceToHost);
    cudaFreeArray(flat);
    return plane[0][1] == 106 ? verdict() : puts("FAIL");
}
