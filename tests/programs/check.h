// A kernel counts what is wrong with it; main prints PASS if nothing is.
#pragma once
#include <cstdio>

__device__ int failures;
#define EXPECT(condition) \
    do { if (!(condition) && atomicAdd(&failures, 1) < 10) printf("line %d failed\n", __LINE__); } while (0)

inline int verdict() {
    int count = -1;
    cudaMemcpyFromSymbol(&count, failures, sizeof count);
    puts(count == 0 ? "PASS" : "FAIL");
    return count != 0;
}
