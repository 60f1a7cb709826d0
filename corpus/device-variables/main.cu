// Constant structs, device variables in a namespace, a pointer symbol, and symbols reached by address and size.
#include <cuda_runtime.h>
#include <cstdio>

struct Affine { int scale[2][2], shift[2]; };
__device__ __constant__ Affine transform;
static __constant__ int *output;

namespace stats {
__device__ int visits[4] = {10, 20, 30, 40}, spare;
}

#define UPLOAD(symbol, value) cudaMemcpyToSymbol(symbol, &(value), sizeof(value))

__global__ void apply() {
    int x = threadIdx.x, y = blockIdx.x;
    for (int axis = 0; axis < 2; ++axis)
        output[2 * (y * blockDim.x + x) + axis] =
            transform.scale[axis][0] * x + transform.scale[axis][1] * y + transform.shift[axis] + stats::spare;
    atomicAdd(stats::visits + (x + y) % 4, 1);
}

int main() {
    const int width = 10, height = 3;
    const Affine affine = {{{2, -1}, {5, 3}}, {100, -100}};
    int got[2 * width * height] = {}, visits[4] = {}, *buffer, *spare = nullptr;
    size_t size = 0;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMalloc(&buffer, sizeof got);
    UPLOAD(transform, affine);
    UPLOAD(output, buffer);
    cudaGetSymbolAddress((void **)&spare, stats::spare);
    cudaGetSymbolSize(&size, stats::visits);
    cudaMemset(spare, 1, 1);
    apply<<<height, width, 0, stream>>>();
    cudaMemcpyFromSymbolAsync(visits + 1, stats::visits, 3 * sizeof(int), sizeof(int), cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    cudaMemcpy(got, buffer, sizeof got, cudaMemcpyDeviceToHost);

    int wrong = size != sizeof visits, wantVisits[4] = {10, 20, 30, 40};
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x) {
            const int *point = got + 2 * (y * width + x);
            wrong += point[0] != 2 * x - y + 101 || point[1] != 5 * x + 3 * y - 99;
            ++wantVisits[(x + y) % 4];
        }
    for (int k = 1; k < 4; ++k) wrong += visits[k] != wantVisits[k];
    printf("visits %d %d %d\n%s\n", wantVisits[1], wantVisits[2], wantVisits[3], wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
