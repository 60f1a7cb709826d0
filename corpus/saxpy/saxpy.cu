// y = a * x + y, one thread for each element.
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

__global__ void saxpy(int n, float a, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

int main() {
    const int n = 1000;
    const size_t bytes = n * sizeof(float);
    std::vector<float> x(n), y(n, 1.0f);
    for (int i = 0; i < n; ++i) x[i] = i;

    float *deviceX, *deviceY;
    cudaMalloc(&deviceX, bytes);
    cudaMalloc(&deviceY, bytes);
    cudaMemcpy(deviceX, x.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(deviceY, y.data(), bytes, cudaMemcpyHostToDevice);
    saxpy<<<(n + 255) / 256, 256>>>(n, 2.0f, deviceX, deviceY);
    cudaMemcpy(y.data(), deviceY, bytes, cudaMemcpyDeviceToHost);
    cudaFree(deviceX);
    cudaFree(deviceY);

    int wrong = 0;
    for (int i = 0; i < n; ++i) wrong += y[i] != 2.0f * i + 1.0f;
    printf("y[0] = %g, y[%d] = %g\n", y[0], n - 1, y[n - 1]);
    puts(wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
