#include "../include/buffer.hpp"
#include "indexing.cuh"

namespace {
template <typename T> __global__ void kernel(T *values, int count, T first) {
    FOR_EACH_INDEX(i, count) values[i] = first + i;
}
}  // namespace

template <typename T> void iota(Buffer<T> &buffer, T first, cudaStream_t stream) {
    kernel<T><<<kBlocks, kThreads, 0, stream>>>(buffer.data(), buffer.size(), first);
}

template void iota<int>(Buffer<int> &, int, cudaStream_t);
