/* No C++ compiler takes this file. */
#include <curand.h>

#include "device.h"

int main(void) {
    enum { count = 6 };
    struct Job new = {.way_back = cudaMemcpyDeviceToHost, .grid = {2, 1, 1}, .offset = make_float4(2, 0, 0, 50)};
    struct cudaDeviceProp class;
    float *host, *device;
    unsigned *bits = malloc(2 * sizeof *bits);
    curandGenerator_t generator;

    CHECK(cudaGetDeviceProperties(&class, 0));
    CHECK(cudaStreamCreateWithFlags(&new.stream, cudaStreamNonBlocking));
    CHECK(cudaMallocHost((void **)&host, count * sizeof *host));
    CHECK(cudaMalloc((void **)&device, count * sizeof *device));
    for (int i = 0; i < count; ++i) host[i] = i;
    CHECK(cudaMemcpyAsync(device, host, count * sizeof *host, cudaMemcpyHostToDevice, new.stream));
    shift(new, device, count);
    CHECK(cudaMemcpyAsync(host, device, count * sizeof *host, new.way_back, new.stream));
    CHECK(cudaStreamSynchronize(new.stream));
    printf("%g %g, warps of %d, a character of %d\n", host[0], host[count - 1], class.warpSize, (int)sizeof 'a');

    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10);
    curandSetPseudoRandomGeneratorSeed(generator, 0);
    curandGenerate(generator, (unsigned *)device, 2);
    CHECK(cudaMemcpy(bits, device, 2 * sizeof *bits, cudaMemcpyDeviceToHost));
    printf("%x %s\n", bits[0], cudaSetDevice(99) == cudaErrorInvalidDevice ? "refused" : "accepted");
    return 0;
}
