// Online softmax, a warp for each row, on logits large enough to overflow the naive formula.
#include <cuda_runtime.h>
#include <cfloat>
#include <cmath>
#include <cstdio>

#define WARP_SIZE 32
#define FINAL_MASK 0xffffffff
constexpr int kRows = 10, kColumns = 150;

struct Running {
    float largest, sum;
    __device__ void merge(Running other) {
        const float top = fmaxf(largest, other.largest);
        sum = sum * __expf(largest - top) + other.sum * __expf(other.largest - top);
        largest = top;
    }
};

__global__ void softmax(float *rows) {
    const int row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= kRows) return;
    float *values = rows + row * kColumns;
    Running all = {-FLT_MAX, 0};
    for (int c = threadIdx.x; c < kColumns; c += WARP_SIZE) all.merge({values[c], 1});
    for (int mask = WARP_SIZE / 2; mask; mask >>= 1)
        all.merge({__shfl_xor_sync(FINAL_MASK, all.largest, mask), __shfl_xor_sync(FINAL_MASK, all.sum, mask)});
    for (int c = threadIdx.x; c < kColumns; c += WARP_SIZE) values[c] = expf(values[c] - all.largest) / all.sum;
}

static double logit(int r, int c) { return 20 * r + (c * c + 7 * r) % 41 / 4.0; }

int main() {
    float values[kRows][kColumns], *rows;
    for (int i = 0; i < kRows * kColumns; ++i) values[i / kColumns][i % kColumns] = logit(i / kColumns, i % kColumns);
    cudaMalloc(&rows, sizeof values);
    cudaMemcpy(rows, values, sizeof values, cudaMemcpyHostToDevice);
    softmax<<<(kRows + 2) / 3, dim3(WARP_SIZE, 3)>>>(rows);
    cudaMemcpy(values, rows, sizeof values, cudaMemcpyDeviceToHost);

    int wrong = 0;
    double entropy = 0;
    for (int r = 0; r < kRows; ++r) {
        double sum = 0;
        for (int c = 0; c < kColumns; ++c) sum += std::exp(logit(r, c));
        for (int c = 0; c < kColumns; ++c) {
            const double want = std::exp(logit(r, c)) / sum;
            wrong += !(std::fabs(values[r][c] - want) < 1e-4 * want);
            entropy -= want * std::log(want);
        }
    }
    printf("mean entropy %.4f\n%s\n", entropy / kRows, wrong ? "FAIL" : "PASS");
    return wrong != 0;
}
