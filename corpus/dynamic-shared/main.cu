// Dynamic shared memory behind a template, beside a static array, under two names and with an alignment.
#include <cuda_runtime.h>
#include <cstdio>

template <typename T> struct SharedMemory {
    __device__ operator T *() const {
        extern __shared__ __align__(16) unsigned char raw[];
        return reinterpret_cast<T *>(raw);
    }
};

template <typename T> __global__ void rotate(T *data, int by) {
    __shared__ int offsets[2];
    T *ring = SharedMemory<T>();
    const unsigned t = threadIdx.x, n = blockDim.x;
    if (t < 2) offsets[t] = by + t;
    ring[t] = data[blockIdx.x * n + t];
    __syncthreads();
    data[blockIdx.x * n + t] = ring[(t + offsets[0]) % n] - 2 * ring[(t + offsets[1]) % n];
}

extern __shared__ int words[];

__global__ void aliases(int *same) {
    __shared__ extern float reals[];
    reals[threadIdx.x] = 1.0f;
    __syncthreads();
    same[threadIdx.x] = (void *)words == (void *)reals && reals[blockDim.x - 1 - threadIdx.x] == 1.0f;
}

template <typename T> int check(const char *name, int threads) {
    T data[600], *device;
    auto input = [](int i) { return T(i * 5 % 61); };
    for (int i = 0; i < 3 * threads; ++i) data[i] = input(i);
    cudaMalloc(&device, sizeof data);
    cudaMemcpy(device, data, sizeof data, cudaMemcpyHostToDevice);
    rotate<<<3, threads, threads * sizeof(T)>>>(device, 7);
    cudaMemcpy(data, device, sizeof data, cudaMemcpyDeviceToHost);
    cudaFree(device);
    int wrong = 0, sum = 0;
    for (int i = 0; i < 3 * threads; ++i) {
        int base = i - i % threads;
        T want = input(base + (i + 7) % threads) - 2 * input(base + (i + 8) % threads);
        wrong += data[i] != want;
        sum += i * int(want);
    }
    printf("%s: weighted sum %d\n", name, sum);
    return wrong;
}

int main() {
    int wrong = check<short>("short", 33);
    wrong += check<double>("double", 200);
    int same[16] = {}, *device;
    cudaMalloc(&device, sizeof same);
    aliases<<<1, 16, sizeof same>>>(device);
    cudaMemcpy(same, device, sizeof same, cudaMemcpyDeviceToHost);
    for (int flag : same) wrong += !flag;
    puts(wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
