#include "indexing.cuh"

namespace {
__global__ void kernel(int *values, int count) {
    FOR_EACH_INDEX(i, count) { values[i] *= values[i]; }
}
}  // namespace

extern "C" cudaError_t square_all(int *values, int count) {
    kernel<<<kBlocks, kThreads>>>(values, count);
    return cudaGetLastError();
}
