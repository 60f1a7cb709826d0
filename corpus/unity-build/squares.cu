#ifndef SQUARES_CU
#define SQUARES_CU

__global__ void squares(int *values) {
    int i = __umul24(blockIdx.x, blockDim.x) + threadIdx.x;
    values[i] = i * i;
}

#endif
