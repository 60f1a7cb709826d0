__device__ int total;
__device__ void add(int value) { total += value; }

__global__ void in_lock_step() {
    __shared__ volatile int tile[64];
    tile[threadIdx.x] += tile[threadIdx.x + 32];
    add(tile[0]);
}

__global__ void between_blocks(volatile int *flag) {
    __threadfence();
    flag[0] = flag[1];
}
