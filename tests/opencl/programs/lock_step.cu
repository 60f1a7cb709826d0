// Sums that count on a warp's lock step, in each kind of memory and beside atomics.
#include <cstdio>

template <class Number>
__device__ void fold(volatile Number *v, int t) {
    for (int step = 32; step > 0; step /= 2) v[t] += v[t + step];
}

__global__ void in_global_memory(int *scratch, float *out) {
    const int t = threadIdx.x;
    scratch[t] = t;
    __syncthreads();
    volatile int *v = scratch;
    int sum = t;
    if (t < 32)
        for (int step = 32; step > 0; step /= 2) v[t] = sum = sum + v[t + step];
    if (t == 0) *out = sum;
}

__global__ void beside_atomics(int *scratch, float *out) {
    __shared__ float s[64];
    const int t = threadIdx.x;
    s[t] = t;
    __syncthreads();
    if (t < 32) fold(s, t);
    if (t > 0) return;
    int seen = atomicExch(scratch, 0), assumed;
    do assumed = seen, seen = atomicCAS(scratch, assumed, assumed + 1);
    while (seen != assumed);
    atomicAdd(out, s[0]);
}

__global__ void with_no_volatile(int *, float *out) {
    __shared__ int s[64];
    const int t = threadIdx.x;
    s[t] = t;
    __syncthreads();
    if (t < 32) s[t] += s[t + 32];
    if (t < 16) s[t] += s[t + 16];
    if (t < 8) {
        s[t] += s[t + 8];
        s[t] += s[t + 4];
        s[t] += s[t + 2];
        s[t] += s[t + 1];
    }
    if (t == 0) *out = s[0];
}

int main() {
    int *scratch;
    float *out, got[3];
    cudaMalloc(&scratch, 64 * sizeof(int));
    cudaMalloc(&out, sizeof got);
    cudaMemset(out, 0, sizeof got);
    in_global_memory<<<1, 64>>>(scratch, out);
    beside_atomics<<<1, 64>>>(scratch, out + 1);
    with_no_volatile<<<1, 64>>>(scratch, out + 2);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    for (float sum : got) printf("%g\n", sum);
}
