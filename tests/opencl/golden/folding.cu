#include <cuda_bf16.h>
struct Packed {
    __nv_bfloat16 payload[8];
    __device__ __nv_bfloat16 &operator[](int index) { return payload[index]; }
};
__device__ float scaled(const float &value, const float scale) { return value * scale; }
__global__ void k(Packed *__restrict__ out, const float *__restrict__ in) {
    const int at = threadIdx.x;
    int next = 0;
    out[at][0] = (__nv_bfloat16)scaled(__ldg(&in[at]) + 1, 2);
    __syncthreads();
    out[at][next++] = out[0][1];
}
