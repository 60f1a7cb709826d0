// One view type over global, shared, constant and private memory, with the space picked at run time.
#include <cuda_runtime.h>
#include <cstdio>

constexpr int kThreads = 48, kBlocks = 3, kCount = kThreads * kBlocks;
__constant__ short primes[4] = {2, 3, 5, 7};

struct View {
    const short *first;
    int stride;
    __device__ int operator[](int k) const { return first[k * stride]; }
};

__device__ __noinline__ int horner(View digits) {
    int value = 0;
    for (int k = 0; k < 4; ++k) value = value * 10 + digits[k];
    return value;
}

__device__ void exchange(short *a, short *b) {
    short kept = *a;
    *a = *b;
    *b = kept;
}

__global__ void evaluate(const short *__restrict__ digits, int *__restrict__ values) {
    __shared__ short staged[4][kThreads];
    const int id = threadIdx.x + blockIdx.x * kThreads;
    short mine[4];
    for (int k = 0; k < 4; ++k) {
        mine[k] = digits[4 * id + k];
        staged[k][threadIdx.x] = 9 - mine[k];
    }
    exchange(&mine[0], &staged[3][threadIdx.x]);
    __syncthreads();
    const View views[4] = {{digits + 4 * id, 1}, {&staged[0][kThreads - 1 - threadIdx.x], kThreads},
                           {primes + 3, -1}, {mine, 1}};
    values[id] = horner(views[id % 4]);
}

int main() {
    short digits[4 * kCount], *deviceDigits;
    int values[kCount] = {}, *deviceValues;
    for (int i = 0; i < 4 * kCount; ++i) digits[i] = i * i / 3 % 10;
    cudaMalloc(reinterpret_cast<void **>(&deviceDigits), sizeof digits);
    cudaMalloc(reinterpret_cast<void **>(&deviceValues), sizeof values);
    cudaMemcpy(deviceDigits, digits, sizeof digits, cudaMemcpyDefault);
    evaluate<<<kBlocks, kThreads>>>(deviceDigits, deviceValues);
    cudaMemcpy(values, deviceValues, sizeof values, cudaMemcpyDefault);
    cudaFree(deviceDigits);
    cudaFree(deviceValues);

    auto number = [](int a, int b, int c, int d) { return 1000 * a + 100 * b + 10 * c + d; };
    int wrong = 0, sum = 0;
    for (int id = 0; id < kCount; ++id) {
        const short *own = digits + 4 * id;
        const short *far = digits + 4 * (id / kThreads * kThreads + kThreads - 1 - id % kThreads);
        const int want[4] = {number(own[0], own[1], own[2], own[3]),
                             number(9 - far[0], 9 - far[1], 9 - far[2], far[0]), 7532,
                             number(9 - own[3], own[1], own[2], own[3])};
        wrong += values[id] != want[id % 4];
        sum += want[id % 4];
    }
    printf("sum %d\n%s\n", sum, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
