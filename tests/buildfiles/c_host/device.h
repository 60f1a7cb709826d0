/* Both C and C++ read this header, and the latter within extern "C". */
#ifndef DEVICE_H
#define DEVICE_H
#include <cuda_runtime.h>
#include <curand.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                            \
    do {                                                       \
        const cudaError_t status = (call);                     \
        if (status != cudaSuccess) {                           \
            printf("failed: %s\n", cudaGetErrorName(status));  \
            exit(1);                                           \
        }                                                      \
    } while (0)

struct Job {
    char tag;
    float4 offset;
    dim3 grid;
    cudaStream_t stream;
    enum cudaMemcpyKind way_back;
};

void shift(struct Job job, float *values, int count);
#endif
