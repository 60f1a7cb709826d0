// C = alpha * A * B + beta * C with shared tiles, on sizes that are no multiple of the tile.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

template <int TILE>
__global__ void __launch_bounds__(TILE * TILE)
    gemm(int m, int n, int k, float alpha, const float *a, const float *b, float beta, float *c) {
    __shared__ float tileA[TILE][TILE], tileB[TILE][TILE];
    const int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * TILE + ty, column = blockIdx.x * TILE + tx;
    float sum = 0;
    for (int base = 0; base < k; base += TILE) {
        tileA[ty][tx] = row < m && base + tx < k ? a[row * k + base + tx] : 0;
        tileB[ty][tx] = column < n && base + ty < k ? b[(base + ty) * n + column] : 0;
        __syncthreads();
        for (int j = 0; j < TILE; ++j) sum = fmaf(tileA[ty][j], tileB[j][tx], sum);
        __syncthreads();
    }
    if (row < m && column < n) c[row * n + column] = alpha * sum + beta * c[row * n + column];
}

static float *upload(const std::vector<float> &values) {
    float *device;
    cudaMalloc(&device, values.size() * sizeof(float));
    cudaMemcpy(device, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
    return device;
}

int main() {
    const int m = 37, n = 50, k = 43;
    // Small integers keep every sum exact in any order.
    std::vector<float> a(m * k), b(k * n), c(m * n, 8), got(m * n);
    for (int i = 0; i < m * k; ++i) a[i] = i * 7 % 11 - 4;
    for (int i = 0; i < k * n; ++i) b[i] = i * 5 % 13 - 5;
    float *deviceC = upload(c);
    gemm<16><<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(m, n, k, 2, upload(a), upload(b), 0.25f, deviceC);
    cudaMemcpy(got.data(), deviceC, got.size() * sizeof(float), cudaMemcpyDeviceToHost);

    int wrong = 0;
    double total = 0;
    for (int i = 0; i < m * n; ++i) {
        double want = 2;
        for (int j = 0; j < k; ++j) want += 2 * a[i / n * k + j] * b[j * n + i % n];
        wrong += got[i] != want;
        total += want;
    }
    printf("sum of C %.0f\n%s\n", total, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
