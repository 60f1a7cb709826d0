// A two-pass sum: a grid-stride loop, a shared-memory tree, and a last warp kept in step by __syncwarp.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

template <unsigned blockSize, class T> __global__ void reduce(const T *in, T *out, unsigned n) {
    __shared__ T partial[blockSize];
    const unsigned tid = threadIdx.x;
    T sum = 0;
    for (unsigned i = blockIdx.x * blockSize + tid; i < n; i += blockSize * gridDim.x) sum += in[i];
    partial[tid] = sum;
    __syncthreads();
    for (unsigned s = blockSize / 2; s >= 32; s >>= 1) {
        if (tid < s) partial[tid] = sum += partial[tid + s];
        __syncthreads();
    }
    if (tid < 32) {
        for (unsigned s = 16; s > 0; s >>= 1) {
            sum += partial[tid ^ s];
            __syncwarp();
            partial[tid] = sum;
            __syncwarp();
        }
    }
    if (tid == 0) out[blockIdx.x] = sum;
}

int main() {
    const unsigned n = 50001, blocks = 12;
    std::vector<long long> values(n);
    long long want = 0, got = 0, *in, *partials;
    for (unsigned i = 0; i < n; ++i) want += values[i] = 1LL * i * i % 1000003 - 400000;
    cudaMalloc(&in, n * sizeof *in);
    cudaMalloc(&partials, blocks * sizeof *partials);
    cudaMemcpy(in, values.data(), n * sizeof *in, cudaMemcpyHostToDevice);
    reduce<256><<<blocks, 256>>>(in, partials, n);
    reduce<64><<<1, 64>>>(partials, in, blocks);
    cudaMemcpy(&got, in, sizeof got, cudaMemcpyDeviceToHost);
    printf("sum %lld\n%s\n", want, got == want ? "PASS" : "FAIL");
    return got != want;
}
