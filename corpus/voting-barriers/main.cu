// Odd-even sort that loops until a barrier vote says no thread swapped; the last block to finish adds up.
#include <cuda_runtime.h>
#include <algorithm>
#include <cstdio>

#define SYNC() __syncthreads()
enum { PAIRS = 40, KEYS = 2 * PAIRS, ROWS = 6 };
__device__ unsigned int retired = 0;

__device__ bool order(int *keys, int left) {
    if (left + 1 >= KEYS || keys[left] <= keys[left + 1]) return false;
    int larger = keys[left];
    keys[left] = keys[left + 1];
    keys[left + 1] = larger;
    return true;
}

__global__ void sortRows(int *rows, volatile int *negatives, int *summary) {
    __shared__ int keys[KEYS];
    int *row = rows + blockIdx.x * KEYS, t = threadIdx.x;
    keys[t] = row[t];
    keys[t + PAIRS] = row[t + PAIRS];
    SYNC();
    bool swapped;
    do {
        swapped = order(keys, 2 * t);
        SYNC();
        swapped |= order(keys, 2 * t + 1);
    } while (__syncthreads_or(swapped));
    row[t] = keys[t];
    row[t + PAIRS] = keys[t + PAIRS];
    int below = __syncthreads_count(keys[t] < 0) + __syncthreads_count(keys[t + PAIRS] < 0);
    int sorted = __syncthreads_and(keys[2 * t] <= keys[2 * t + 1]) != 0;
    if (t != 0) return;
    negatives[blockIdx.x] = below * sorted;
    __threadfence();
    if (atomicInc(&retired, gridDim.x - 1) == gridDim.x - 1) {
        __threadfence_system();
        for (int r = 0; r < ROWS; ++r) *summary += (r + 1) * negatives[r];
    }
}

int main() {
    int want[ROWS * KEYS], got[ROWS * KEYS + ROWS + 1] = {}, *memory;
    for (int i = 0; i < ROWS * KEYS; ++i) want[i] = got[i] = i * 7919 % 257 - 20 * (i / KEYS) - 40;
    cudaMalloc(&memory, sizeof got);
    cudaMemcpy(memory, got, sizeof got, cudaMemcpyHostToDevice);
    sortRows<<<ROWS, PAIRS>>>(memory, memory + ROWS * KEYS, memory + ROWS * KEYS + ROWS);
    cudaMemcpy(got, memory, sizeof got, cudaMemcpyDeviceToHost);
    cudaFree(memory);

    int summary = 0;
    for (int r = 0; r < ROWS; ++r) std::sort(want + r * KEYS, want + (r + 1) * KEYS);
    for (int i = 0; i < ROWS * KEYS; ++i) summary += (i / KEYS + 1) * (want[i] < 0);
    bool ok = std::equal(want, want + ROWS * KEYS, got) && got[ROWS * KEYS + ROWS] == summary;
    printf("first row %d..%d, weighted negatives %d\n", want[0], want[KEYS - 1], summary);
    puts(ok ? "PASS" : "FAIL");
    return !ok;
}
