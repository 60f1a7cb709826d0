// An array texture with wrapped, normalised coordinates and linear filtering, and bytes read as normalised floats.
#include <cuda_runtime.h>
#include <cmath>
#include <cstdio>

constexpr int kSide = 8, kSamples = 2 * kSide;

__global__ void sample(cudaTextureObject_t image, cudaTextureObject_t colours, float2 *out) {
    const int x = threadIdx.x, y = threadIdx.y;
    // Texel corners, so that each of the four weights is exactly a quarter.
    const float blended = tex2D<float>(image, float(x - 4) / kSide, float(y - 4) / kSide);
    const float4 colour = tex1Dfetch<float4>(colours, x);
    out[y * kSamples + x] = make_float2(blended, colour.x - colour.w);
}

int main() {
    float image[kSide][kSide];
    uchar4 colours[kSamples], *deviceColours;
    for (int i = 0; i < kSide * kSide; ++i) image[i / kSide][i % kSide] = i * i % 31;
    for (int i = 0; i < kSamples; ++i) colours[i] = make_uchar4(17 * i, 0, 0, 51);

    cudaArray_t array;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindFloat);
    cudaMallocArray(&array, &format, kSide, kSide);
    cudaMemcpy2DToArray(array, 0, 0, image, sizeof image[0], sizeof image[0], kSide, cudaMemcpyHostToDevice);
    struct cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureDesc filtered{};
    filtered.addressMode[0] = cudaAddressModeWrap;
    filtered.addressMode[1] = cudaAddressModeWrap;
    filtered.filterMode = cudaFilterModeLinear;
    filtered.normalizedCoords = 1;
    cudaTextureObject_t imageTexture, colourTexture;
    cudaCreateTextureObject(&imageTexture, &resource, &filtered, nullptr);

    cudaMalloc(&deviceColours, sizeof colours);
    cudaMemcpy(deviceColours, colours, sizeof colours, cudaMemcpyHostToDevice);
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = deviceColours;
    resource.res.linear.desc = cudaCreateChannelDesc<uchar4>();
    resource.res.linear.sizeInBytes = sizeof colours;
    cudaTextureDesc normalised{};
    normalised.readMode = cudaReadModeNormalizedFloat;
    cudaCreateTextureObject(&colourTexture, &resource, &normalised, nullptr);

    float2 got[kSamples][kSamples] = {}, *out;
    cudaMalloc(&out, sizeof got);
    sample<<<1, dim3(kSamples, kSamples)>>>(imageTexture, colourTexture, out);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    cudaDestroyTextureObject(imageTexture);
    cudaDestroyTextureObject(colourTexture);
    cudaFreeArray(array);

    auto texel = [&](int x, int y) { return image[(y + kSide) % kSide][(x + kSide) % kSide]; };
    int wrong = 0;
    double sum = 0;
    for (int y = 0; y < kSamples; ++y)
        for (int x = 0; x < kSamples; ++x) {
            float want = (texel(x - 5, y - 5) + texel(x - 4, y - 5) + texel(x - 5, y - 4) + texel(x - 4, y - 4)) / 4;
            wrong += !(std::fabs(got[y][x].x - want) < 1e-3 && std::fabs(got[y][x].y - (17 * x - 51) / 255.0) < 1e-4);
            sum += want * x;
        }
    printf("weighted sum %.2f\n%s\n", sum, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
