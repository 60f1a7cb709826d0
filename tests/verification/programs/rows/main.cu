// Scales a 16x4 image, turns it upside down through shared memory, and counts each warp's bright pixels.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void flip(int *image, int *bright) {
    __shared__ int tile[64];
    const int rank = threadIdx.y * 16 + threadIdx.x;
    tile[rank] = 3 * image[rank];
    __syncthreads();
    const int pixel = image[rank] = tile[63 - rank];
    const unsigned votes = __ballot_sync(0xffffffff, pixel > 60);
    if (rank % 32 == 0) bright[rank / 32] = __popc(votes);
}

int main() {
    int cells[256] = {}, *device;
    for (int i = 0; i < 64; ++i) cells[i] = i;
    cudaMalloc(&device, sizeof cells);
    cudaMemcpy(device, cells, sizeof cells, cudaMemcpyHostToDevice);
    flip<<<1, dim3(16, 4)>>>(device, device + 64);
    cudaMemcpy(cells, device, sizeof cells, cudaMemcpyDeviceToHost);
    printf("corners %d %d\nbright %d %d\n", cells[0], cells[63], cells[64], cells[65]);
}
