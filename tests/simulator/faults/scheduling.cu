// Kernels that cannot finish. The argument names the one to launch.
#include <cooperative_groups.h>

#include <string>

__global__ void two_barriers(int *) {
    if (threadIdx.x < 5) __syncthreads();  // two_barriers
    __syncthreads();                       // two_barriers
}
__global__ void one_line(int *) {
    if (threadIdx.x % 2) __syncthreads(); else __syncthreads();  // one_line
}
__global__ void absent_lanes(int *cell) {
    if (threadIdx.x < 16) *cell = __shfl_sync(~0u, 1, 0);  // absent_lanes
    __syncthreads();                                       // absent_lanes
}
__global__ void foreign_mask(int *) {
    __syncwarp(1);  // foreign_mask
}
__global__ void endless_spin(int *cell) {
    volatile int *flag = cell;
    while (*flag == 0) {}
}
__global__ void ordinary_launch(int *) {
    cooperative_groups::this_grid().sync();  // ordinary_launch
}
__global__ void absent_block(int *) {
    if (blockIdx.x == 0) cooperative_groups::this_grid().sync();  // absent_block
}
__global__ void null_pointer(int *cell) {
    if (threadIdx.x == 3) **reinterpret_cast<int **>(cell) = 1;
}
__device__ __noinline__ int descend(int *cell) {
    volatile int frame[64] = {};
    return *cell ? 0 : descend(cell) + frame[*cell];
}
__global__ void endless_recursion(int *cell) { cell[1] = descend(cell); }
__global__ void unknown_ptx(int *) {
    asm volatile("pmevent 1;");  // unknown_ptx
}

int main(int, char **arguments) {
    std::string name = arguments[1];
    int *cell;
    cudaMalloc(&cell, 8);
    cudaMemset(cell, 0, 8);
#define CASE(kernel) if (name == #kernel) kernel<<<2, 32>>>(cell);
    CASE(two_barriers) CASE(one_line) CASE(absent_lanes) CASE(foreign_mask) CASE(endless_spin)
    CASE(ordinary_launch) CASE(null_pointer) CASE(endless_recursion) CASE(unknown_ptx)
    void *packed[] = {&cell};
    if (name == "absent_block") cudaLaunchCooperativeKernel((void *)absent_block, 3, 32, packed);
    return cudaDeviceSynchronize();
}
