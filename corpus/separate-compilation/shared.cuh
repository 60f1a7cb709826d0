#pragma once

extern __constant__ int modulus;
extern __device__ int calls;
__device__ int power(int base, int exponent);
