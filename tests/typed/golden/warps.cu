__device__ unsigned arrived;

__global__ void sum(const int *in, float *total) {
    __shared__ int partial[32];
    int value = __ldg(in + threadIdx.x);
#pragma unroll
    for (int by = 16; by; by /= 2) value += __shfl_down_sync(~0u, value, by);
    if (__ballot_sync(~0u, value) & 1) partial[threadIdx.x / warpSize] = value;
    __syncthreads();
    atomicAdd(total, __int2float_rz(partial[0]));
    __threadfence();
    atomicInc_system(&arrived, __popcll(7));
}
