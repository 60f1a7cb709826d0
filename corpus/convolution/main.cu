// A 5x5 convolution of a pitched image, with the filter in constant memory and a halo in shared memory.
#include <cuda_runtime.h>
#include <cstdio>

#define RADIUS 2
#define SPAN (2 * RADIUS + 1)
#define TILE_W 16
#define TILE_H 8
const int kWidth = 45, kHeight = 19;

__constant__ int c_filter[SPAN][SPAN];

__global__ void convolve(const unsigned char *image, size_t pitch, int *out) {
    __shared__ unsigned char halo[TILE_H + 2 * RADIUS][TILE_W + 2 * RADIUS];
    const int left = blockIdx.x * TILE_W, top = blockIdx.y * TILE_H;
    for (int y = threadIdx.y; y < TILE_H + 2 * RADIUS; y += TILE_H)
        for (int x = threadIdx.x; x < TILE_W + 2 * RADIUS; x += TILE_W)
            halo[y][x] = image[min(max(top + y - RADIUS, 0), kHeight - 1) * pitch + min(max(left + x - RADIUS, 0), kWidth - 1)];
    __syncthreads();
    int sum = 0;
    for (int y = 0; y < SPAN; ++y)
        for (int x = 0; x < SPAN; ++x) sum += c_filter[y][x] * halo[threadIdx.y + y][threadIdx.x + x];
    if (left + threadIdx.x < kWidth && top + threadIdx.y < kHeight) out[(top + threadIdx.y) * kWidth + left + threadIdx.x] = sum;
}

static int inside(int v, int size) { return v < 0 ? 0 : v < size ? v : size - 1; }

int main() {
    unsigned char image[kHeight][kWidth], *deviceImage;
    int filter[SPAN][SPAN], got[kHeight][kWidth] = {}, *out;
    for (int i = 0; i < kWidth * kHeight; ++i) image[i / kWidth][i % kWidth] = i * i % 251;
    for (int i = 0; i < SPAN * SPAN; ++i) filter[i / SPAN][i % SPAN] = i * 3 % 7 - 2;
    size_t pitch;
    cudaMallocPitch(&deviceImage, &pitch, kWidth, kHeight);
    cudaMalloc(&out, sizeof got);
    cudaMemcpy2D(deviceImage, pitch, image, kWidth, kWidth, kHeight, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(c_filter, filter, sizeof filter);
    convolve<<<dim3(3, 3), dim3(TILE_W, TILE_H)>>>(deviceImage, pitch, out);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);

    int wrong = 0, total = 0;
    for (int y = 0; y < kHeight; ++y)
        for (int x = 0; x < kWidth; ++x) {
            int want = 0;
            for (int i = 0; i < SPAN * SPAN; ++i)
                want += filter[i / SPAN][i % SPAN] *
                        image[inside(y + i / SPAN - RADIUS, kHeight)][inside(x + i % SPAN - RADIUS, kWidth)];
            wrong += got[y][x] != want;
            total += want;
        }
    printf("total %d\n%s\n", total, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
