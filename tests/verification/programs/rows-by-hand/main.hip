// A correct port of ../rows. The tests break it in one place at a time.
#include <hip/hip_runtime.h>
#include <cstdio>

__global__ void flip(int *image, int *bright) {
    __shared__ int tile[64];
    const int rank = threadIdx.y * 16 + threadIdx.x;
    tile[rank] = 3 * image[rank];
    __syncthreads();
    const int pixel = image[rank] = tile[63 - rank];
    const unsigned votes = __ballot(pixel > 60) >> (__lane_id() & 32);
    if (rank % 32 == 0) bright[rank / 32] = __popc(votes);
}

int main() {
    int cells[256] = {}, *device;
    for (int i = 0; i < 64; ++i) cells[i] = i;
    hipMalloc(&device, sizeof cells);
    hipMemcpy(device, cells, sizeof cells, hipMemcpyHostToDevice);
    flip<<<1, dim3(16, 4)>>>(device, device + 64);
    hipMemcpy(cells, device, sizeof cells, hipMemcpyDeviceToHost);
    printf("corners %d %d\nbright %d %d\n", cells[0], cells[63], cells[64], cells[65]);
}
