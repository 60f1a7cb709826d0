// Two parts of a block hand values back and forth, each at barriers of its own.
#include <cstdio>

__global__ void relay(int *out, int rounds) {
    __shared__ int there[32], back[32];
    const int t = threadIdx.x;
    if (t >= 64) return;
    for (int round = 0; round < rounds; ++round) {
        if (t < 32) {
            const int value = out[t];
            __syncthreads();
            back[t] = value + there[31 - t];
            __syncthreads();
        } else {
            const int value = t - 32;
            there[value] = value;
            __syncthreads();
            __syncthreads();
            out[value] = back[value] + 100;
        }
        __syncthreads();
    }
}

int main() {
    int values[32] = {}, *out;
    cudaMalloc(&out, sizeof values);
    cudaMemcpy(out, values, sizeof values, cudaMemcpyHostToDevice);
    relay<<<1, 96>>>(out, 2);
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost);
    printf("%d %d\n", values[0], values[31]);
}
