#include "shared.cuh"

__constant__ int modulus = 2;
__device__ int calls;

__device__ int power(int base, int exponent) {
    atomicAdd(&calls, 1);
    int result = 1;
    while (exponent--) result = result * base % modulus;
    return result;
}
