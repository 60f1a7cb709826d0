// Threads outside a 2D image leave first; the rest meet at barriers in a loop and in a helper.
#include <cuda_runtime.h>
#include <cstdio>

#define TILE 8

__device__ int fromAbove(int (*tile)[TILE], int value, int rows) {
    tile[threadIdx.y][threadIdx.x] = value;
    __syncthreads();
    int above = tile[(threadIdx.y + rows - 1) % rows][threadIdx.x];
    __syncthreads();
    return above;
}

__global__ void roll(int *image, int width, int height, int steps) {
    __shared__ int tile[TILE][TILE];
    const int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    if (x >= width) return;
    if (!(y < height)) {
        return;
    }
    int rows = height - blockIdx.y * TILE, value = image[y * width + x];
    if (rows > TILE) rows = TILE;
    while (steps--) value = fromAbove(tile, value, rows) + 1;
    image[y * width + x] = value;
}

int main() {
    const int shapes[][2] = {{3, 2}, {13, 21}, {16, 9}, {17, 16}};
    int wrong = 0;
    for (auto [width, height] : shapes) {
        int pixels[512], *image, sum = 0;
        for (int i = 0; i < width * height; ++i) pixels[i] = i * i % 97;
        cudaMalloc(&image, width * height * sizeof(int));
        cudaMemcpy(image, pixels, width * height * sizeof(int), cudaMemcpyHostToDevice);
        roll<<<dim3(3, 3), dim3(TILE, TILE)>>>(image, width, height, 3);
        cudaMemcpy(pixels, image, width * height * sizeof(int), cudaMemcpyDeviceToHost);
        cudaFree(image);
        for (int i = 0; i < width * height; ++i) {
            int top = i / width / TILE * TILE, rows = height - top < TILE ? height - top : TILE;
            int source = (top + (i / width - top + 3 * rows - 3) % rows) * width + i % width;
            wrong += pixels[i] != source * source % 97 + 3;
            sum += i * (source * source % 97 + 3);
        }
        printf("%dx%d: weighted sum %d\n", width, height, sum);
    }
    puts(wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
