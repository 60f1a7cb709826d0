// A sparse matrix in CSR form times a vector, with eight lanes sharing each row.
#include <cuda_runtime.h>
#include <cstdio>
#include <vector>

struct Csr {
    int rows;
    const int *starts, *columns;
    const float *values;
};

template <int LANES> __global__ void spmv(const Csr matrix, const float *__restrict__ x, float *y) {
    const int thread = blockIdx.x * blockDim.x + threadIdx.x, row = thread / LANES;
    const unsigned working = __ballot_sync(0xffffffff, row < matrix.rows);
    if (row < matrix.rows) {
        float sum = 0;
        for (int k = matrix.starts[row] + thread % LANES; k < matrix.starts[row + 1]; k += LANES)
            sum += matrix.values[k] * __ldg(x + matrix.columns[k]);
        for (int offset = LANES / 2; offset; offset /= 2) sum += __shfl_down_sync(working, sum, offset, LANES);
        if (thread % LANES == 0) y[row] = sum;
    }
}

template <class T> T *upload(const std::vector<T> &values) {
    T *device;
    cudaMalloc(&device, values.size() * sizeof(T));
    cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return device;
}

int main() {
    const int rows = 77;
    std::vector<int> starts{0}, columns;
    std::vector<float> values, x(rows), want(rows), got(rows, -1);
    double total = 0;
    for (int c = 0; c < rows; ++c) x[c] = c % 9 * 0.5f;
    for (int r = 0; r < rows; ++r) {
        for (int c = r % 5; c < rows && r % 13; c += 1 + r % 11) {
            columns.push_back(c);
            values.push_back((r + c) % 7 - 2);
            want[r] += values.back() * x[c];
        }
        starts.push_back(columns.size());
        total += want[r];
    }
    float *y = upload(got);
    spmv<8><<<(rows * 8 + 127) / 128, 128>>>({rows, upload(starts), upload(columns), upload(values)}, upload(x), y);
    cudaMemcpy(got.data(), y, rows * sizeof(float), cudaMemcpyDeviceToHost);
    printf("%zu non-zeros, total %.1f\n%s\n", values.size(), total, got == want ? "PASS" : "FAIL");
    return got != want;
}
