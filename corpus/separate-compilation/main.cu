// A device function and device variables defined in another file, as with nvcc -rdc=true.
#include <cstdio>

#include "shared.cuh"

__global__ void cubes(int *out) { out[threadIdx.x] = power(threadIdx.x, 3) + modulus; }

int main() {
    const int count = 40, prime = 101;
    int got[count] = {}, *out, counted = 0, sum = 0;
    cudaMalloc(&out, sizeof got);
    cudaMemcpyToSymbol(modulus, &prime, sizeof prime);
    cubes<<<1, count>>>(out);
    cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost);
    cudaMemcpyFromSymbol(&counted, calls, sizeof counted);
    int wrong = counted != count;
    for (int i = 0; i < count; ++i) {
        wrong += got[i] != i * i * i % prime + prime;
        sum += i * i * i % prime;
    }
    printf("sum of cubes %d\n%s\n", sum, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
