// CHECK works in host and device code. finish() prints the tally that the tests read.
#pragma once
#include <stdio.h>

static __managed__ int checks, failures;
static int host_checks, host_failures;

#define DEVICE_CHECK(...)                                                                     \
    do {                                                                                      \
        atomicAdd(&checks, 1);                                                                \
        if (!(__VA_ARGS__) && atomicAdd(&failures, 1) < 20)                                   \
            printf("line %d, thread %d: %s\n", __LINE__, int(threadIdx.x), #__VA_ARGS__);     \
    } while (0)

#define CHECK(...)                                                                            \
    do {                                                                                      \
        ++host_checks;                                                                        \
        if (!(__VA_ARGS__) && ++host_failures) printf("line %d: %s\n", __LINE__, #__VA_ARGS__); \
    } while (0)

static int finish() {
#ifdef __HIPCC__
    CHECK(hipGetLastError() == hipSuccess && hipDeviceSynchronize() == hipSuccess);
#else
    CHECK(cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess);
#endif
    CHECK(checks > 0);
    printf("%d checks, %d failed\n", checks + host_checks, failures + host_failures);
    return failures + host_failures != 0;
}
