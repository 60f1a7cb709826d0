// Threads and blocks that wait for each other by spinning make progress, as they do on a GPU.
#include "check.h"

__device__ int lock, guarded, arrived;
__device__ volatile int turn;

__global__ void critical_section() {
    while (atomicCAS(&lock, 0, 1)) {}
    __threadfence();
    guarded = *(volatile int *)&guarded + 1;
    __threadfence();
    atomicExch(&lock, 0);
}

__global__ void last_thread_first() {
    __shared__ volatile int next;
    if (threadIdx.x == 0) next = blockDim.x - 1;
    __syncthreads();
    while (next != threadIdx.x) {}
    next = threadIdx.x - 1;
}

__global__ void last_block_first() {
    if (threadIdx.x == 0) {
        do {} while (turn != gridDim.x - 1 - blockIdx.x);
        turn = turn + 1;
    }
}

__global__ void own_grid_barrier() {
    __syncthreads();
    if (threadIdx.x == 0) {
        atomicAdd(&arrived, 1);
        while (atomicAdd(&arrived, 0) < gridDim.x) __nanosleep(10);
    }
    __syncthreads();
    DEVICE_CHECK(arrived == 8 && guarded == 5 * 96 && turn == 6);
}

__device__ int raised;
__global__ void barrier_in_the_loop() {
    __shared__ int seen;
    if (blockIdx.x == gridDim.x - 1) atomicExch(&raised, 1);
    do {
        __syncthreads();
        if (threadIdx.x == 0) seen = atomicAdd(&raised, 0);
        __syncthreads();
    } while (!seen);
}

int main() {
    barrier_in_the_loop<<<4, 8>>>();
    critical_section<<<5, 96>>>();
    last_thread_first<<<2, 40>>>();
    last_block_first<<<6, 32>>>();
    own_grid_barrier<<<8, 64>>>();
    return finish();
}
