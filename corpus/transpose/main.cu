// Transpose of a ragged matrix through a padded shared tile, each thread moving several rows.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

const int TILE_DIM = 32, BLOCK_ROWS = 8;

__global__ void transpose(float *out, const float *in, int width, int height) {
    static __shared__ float tile[TILE_DIM][TILE_DIM + 1];
    int x = blockIdx.x * TILE_DIM + threadIdx.x, y = blockIdx.y * TILE_DIM + threadIdx.y;
#pragma unroll
    for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS)
        if (x < width && y + j < height) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * width + x];
    __syncthreads();
    x = blockIdx.y * TILE_DIM + threadIdx.x;
    y = blockIdx.x * TILE_DIM + threadIdx.y;
#pragma unroll 2
    for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS)
        if (x < height && y + j < width) out[(y + j) * height + x] = tile[threadIdx.x][threadIdx.y + j];
}

int main() {
    const int width = 75, height = 41, bytes = width * height * sizeof(float);
    std::vector<float> matrix(width * height), got(width * height);
    for (size_t i = 0; i < matrix.size(); ++i) matrix[i] = i;
    float *in, *out;
    cudaMalloc(&in, bytes);
    cudaMalloc(&out, bytes);
    cudaMemcpy(in, matrix.data(), bytes, cudaMemcpyHostToDevice);
    dim3 grid((width + TILE_DIM - 1) / TILE_DIM, (height + TILE_DIM - 1) / TILE_DIM), block(TILE_DIM, BLOCK_ROWS);
    transpose<<<grid, block>>>(out, in, width, height);
    cudaMemcpy(got.data(), out, bytes, cudaMemcpyDeviceToHost);

    int wrong = 0;
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x) wrong += got[x * height + y] != matrix[y * width + x];
    printf("%d x %d becomes %d x %d\n%s\n", height, width, width, height, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
