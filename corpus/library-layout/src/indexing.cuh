#pragma once

constexpr int kBlocks = 2, kThreads = 32;

#define FOR_EACH_INDEX(i, count) \
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (count); i += blockDim.x * gridDim.x)
